package dev.paymentagent.agent.api;

import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.support.EnumNames;
import java.util.Arrays;
import java.util.Optional;

/** The tools offered to the model. Calling one only proposes: nothing here executes. */
public enum Tool {
    PROCESS_PAYMENT(
            "Pay, send or transfer the amount that the user orders now. It works with or without a payee.", """
            {"type":"object","additionalProperties":false,"required":["amount","currency"],"properties":{\
            "amount":{"type":"string","description":"Decimal in major units, such as 50.00"},\
            "currency":{"type":"string","description":"ISO 4217 code"},\
            "payee":{"type":"string","description":\
            "The person or account that gets the money, copied from the message. \
            Use \\"\\" if the message names none."}}}"""),
    REFUND_PAYMENT(
            "Refund an earlier payment, only if the user asks for a refund."
                    + " The user must name the payment, or a look-up must find it as its only match.",
            """
            {"type":"object","additionalProperties":false,"required":["payment_id"],"properties":{\
            "payment_id":{"type":"string"},\
            "amount":{"type":"string","description":"Decimal in major units, if the user states one"}}}"""),
    FIND_PAYMENTS("Look up the user's payments, newest first.", """
            {"type":"object","additionalProperties":false,"properties":{\
            "payee":{"type":"string"},"reference":{"type":"string"},"payment_id":{"type":"string"},\
            "status":{"type":"string","enum":["succeeded","pending","awaiting_approval","declined","failed",\
            "cancelled"]}}}"""),
    ASK_USER("Ask the user one question when the order is unclear. Nothing is paid.", """
            {"type":"object","additionalProperties":false,"required":["question"],"properties":{\
            "question":{"type":"string"}}}""");

    private final String description;
    private final String schema;

    Tool(String description, String schema) {
        this.description = description;
        this.schema = schema;
    }

    public static Optional<Tool> named(String name) {
        return Arrays.stream(values())
                .filter(tool -> tool.toolName().equals(name))
                .findFirst();
    }

    public static Tool moving(PaymentKind kind) {
        return kind == PaymentKind.CHARGE ? PROCESS_PAYMENT : REFUND_PAYMENT;
    }

    public String toolName() {
        return EnumNames.of(this);
    }

    public String description() {
        return description;
    }

    /** The JSON Schema of the arguments. */
    public String schema() {
        return schema;
    }
}
