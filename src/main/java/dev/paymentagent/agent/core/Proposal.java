package dev.paymentagent.agent.core;

import dev.paymentagent.agent.api.Tool;
import dev.paymentagent.agent.api.ToolArguments;
import dev.paymentagent.agent.api.ToolCall;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.support.JsonFields;
import dev.paymentagent.support.StrictJson;
import java.math.BigDecimal;
import java.util.Currency;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The arguments of a call that would move money, parsed strictly. Broken JSON is never mended: 500 may have become 50. */
record Proposal(
        PaymentKind kind,
        @Nullable BigDecimal amount,
        @Nullable Currency currency,
        @Nullable String payee,
        @Nullable String paymentId) {

    static boolean movesMoney(ToolCall call) {
        return call.name().equals(Tool.PROCESS_PAYMENT.toolName())
                || call.name().equals(Tool.REFUND_PAYMENT.toolName());
    }

    static Proposal of(ToolCall call) {
        if (call.name().equals(Tool.REFUND_PAYMENT.toolName())) {
            JsonFields fields = arguments(call, "payment_id", "amount");
            String paymentId = fields.requiredText("payment_id").toLowerCase(Locale.ROOT);
            return new Proposal(PaymentKind.REFUND, fields.positive("amount"), null, null, paymentId);
        }
        JsonFields fields = arguments(call, "amount", "currency", "payee");
        Currency currency = Money.currency(fields.requiredText("currency"));
        return new Proposal(
                PaymentKind.CHARGE, fields.requiredPositive("amount"), currency, fields.text("payee"), null);
    }

    /** The number in a call's amount, however it is written. It serves only to notice that the model meant another. */
    static Optional<BigDecimal> amountIn(ToolCall call) {
        return parse(call)
                .map(arguments -> arguments.path("amount"))
                .filter(JsonNode::isValueNode)
                .map(amount -> amount.toString().replaceAll("[^0-9.]", ""))
                .filter(digits -> digits.matches("[0-9]{1,40}(\\.[0-9]{1,40})?"))
                .map(BigDecimal::new);
    }

    static JsonFields arguments(ToolCall call, String... known) {
        JsonNode arguments =
                parse(call).orElseThrow(() -> new InvalidInputException("the arguments are not valid JSON"));
        return JsonFields.of(ToolArguments.withoutPlaceholders(arguments), known);
    }

    static Optional<JsonNode> parse(ToolCall call) {
        try {
            return Optional.of(
                    StrictJson.parse("the arguments", call.arguments().isBlank() ? "{}" : call.arguments()));
        } catch (InvalidInputException broken) {
            return Optional.empty();
        }
    }
}
