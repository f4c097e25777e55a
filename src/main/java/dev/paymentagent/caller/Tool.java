package dev.paymentagent.caller;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.json.RequestText;
import dev.paymentagent.payment.PaymentKind;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Currency;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/**
 * The tools that the model may choose from. Each is declared once, as a record of its arguments. {@link ToolSchema}
 * describes that record to the model, and {@link ToolArguments} binds the model's call to it.
 *
 * <p>A call only proposes. After code has checked it, {@code PaymentTool.processPayment} carries out {@code
 * process_payment}, and {@code PaymentTool.refundPayment} carries out {@code refund_payment}.
 */
public enum Tool {
    PROCESS_PAYMENT(ProcessPayment.class),
    REFUND_PAYMENT(RefundPayment.class),
    FIND_PAYMENTS(FindPayments.class),
    ASK_USER(AskUser.class),
    FIND_CHARGES(FindCharges.class);

    /** A call that would move money. */
    public sealed interface Proposal {

        @Nullable
        BigDecimal amount();

        default PaymentKind kind() {
            return this instanceof RefundPayment ? PaymentKind.REFUND : PaymentKind.CHARGE;
        }
    }

    @JsonClassDescription(
            "Pay, send or transfer the amount that the user orders now. It works with or without a payee.")
    public record ProcessPayment(
            @JsonPropertyDescription("Decimal in major units, such as 50.00")
            BigDecimal amount,

            @JsonPropertyDescription("ISO 4217 code") Currency currency,

            @JsonPropertyDescription("The person or account that gets the money, copied from the message."
                    + " Use \"\" if the message names none.")
            @Nullable
            String payee)
            implements Proposal {}

    @JsonClassDescription("Refund an earlier payment, only if the user asks for a refund."
            + " The user must name the payment, or a look-up must find it as its only match.")
    public record RefundPayment(
            @JsonPropertyDescription("The payment's id, its provider's id, or its order number")
            String paymentId,

            @JsonPropertyDescription("Decimal in major units, if the user states one") @Nullable
            BigDecimal amount)
            implements Proposal {

        public RefundPayment {
            paymentId = paymentId.toLowerCase(Locale.ROOT);
        }
    }

    @JsonClassDescription("Look up the user's payments, newest first.")
    @JsonPropertyOrder({"payee", "reference", "payment_id", "status"})
    public record FindPayments(
            @Nullable String payee,
            @Nullable String reference,
            @Nullable SearchStatus status,
            @Nullable String paymentId) {}

    @JsonClassDescription("Look up what a customer has paid, by order number, customer id or e-mail address.")
    public record FindCharges(
            @Nullable String order,
            @Nullable String customer,
            @Nullable String email) {}

    /** The statuses that a model can search by. */
    public enum SearchStatus {
        SUCCEEDED,
        PENDING,
        AWAITING_APPROVAL,
        DECLINED,
        FAILED,
        CANCELLED
    }

    @JsonClassDescription("Ask the user one question when the order is unclear. Nothing is paid.")
    public record AskUser(
            @JsonDeserialize(using = RequestText.AnyLength.class)
            String question) {

        public AskUser {
            RequestText.requireAtMost(1000, "question", question);
        }
    }

    private final Class<? extends Record> arguments;

    Tool(Class<? extends Record> arguments) {
        this.arguments = arguments;
    }

    /** Every tool but {@code find_charges}, which comes with the power {@code checkout_refunds}. */
    public static Set<Tool> usual() {
        return EnumSet.complementOf(EnumSet.of(FIND_CHARGES));
    }

    public static Optional<Tool> named(String name) {
        return Arrays.stream(values())
                .filter(tool -> tool.toolName().equals(name))
                .findFirst();
    }

    /** The tool that makes this kind of payment. */
    public static Tool moving(PaymentKind kind) {
        return kind == PaymentKind.CHARGE ? PROCESS_PAYMENT : REFUND_PAYMENT;
    }

    public String toolName() {
        return EnumNames.of(this);
    }

    public String description() {
        return arguments.getAnnotation(JsonClassDescription.class).value();
    }

    /** The JSON Schema of the arguments. */
    public String schema() {
        return ToolSchema.of(arguments);
    }
}
