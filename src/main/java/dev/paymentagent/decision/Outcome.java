package dev.paymentagent.decision;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.json.HasStoredForm;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.PaymentSummary;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a run should end. Only {@link Pay} moves money without a person's approval. */
public sealed interface Outcome extends HasStoredForm {

    String CIRCUIT_OPEN = "The payment service is temporarily unavailable. Please try again later.";

    /** For a request that is confined to one customer, and so may not learn of another customer's payment. */
    static Outcome referenceTaken() {
        return new Refuse(
                ErrorCode.DUPLICATE_REFERENCE, "This reference already belongs to another payment.", null, null);
    }

    /** An outcome that creates a payment. */
    sealed interface Payable extends Outcome {

        Intent intent();

        /** Holds the payment for approval. Earlier reasons are kept, so that the approver sees them all. */
        default Hold held(String reason) {
            return new Hold(this instanceof Hold ? message() + " " + reason : reason, intent());
        }
    }

    /** Move the money. */
    record Pay(String message, Intent intent) implements Payable {}

    /** Store the payment, and wait for a person to approve it. */
    record Hold(String message, Intent intent) implements Payable {}

    /** Ask the caller a question. */
    record Clarify(String message) implements Outcome {}

    /**
     * Refuse the request.
     *
     * @param retryAfter set when a circuit is open
     * @param earlierPaymentId set when another payment has the same reference
     */
    record Refuse(
            ErrorCode code,
            String message,
            @Nullable Duration retryAfter,
            @Nullable String earlierPaymentId) implements Outcome {}

    /** Answer a question about payments. */
    record Answer(String message, List<PaymentSummary> payments, Lookups.@Nullable Sums totals) implements Outcome {

        public Answer(String message, List<PaymentSummary> payments) {
            this(message, payments, null);
        }
    }

    /** A brake ended the run. */
    record Stop(String message) implements Outcome {}

    /** The run's budget is spent. An approver may resume it. */
    record Pause(String message) implements Outcome {}

    /** Each outcome's name in JSON and in metrics. */
    enum Kind {
        PAY(Pay.class),
        HOLD(Hold.class),
        CLARIFY(Clarify.class),
        REFUSE(Refuse.class),
        ANSWER(Answer.class),
        STOP(Stop.class),
        PAUSE(Pause.class);

        private final Class<? extends Outcome> type;

        Kind(Class<? extends Outcome> type) {
            this.type = type;
        }
    }

    /** Text for the caller. */
    String message();

    default Kind kind() {
        return Arrays.stream(Kind.values())
                .filter(kind -> kind.type.isInstance(this))
                .findFirst()
                .orElseThrow();
    }

    /** Applies the next step if there is something to pay. Any other outcome is final, and is returned as it is. */
    default Outcome ifPayable(Function<Payable, Outcome> next) {
        return this instanceof Payable payable ? next.apply(payable) : this;
    }

    /** The code of the error reply, or null if this outcome is not an error. */
    default @Nullable ErrorCode code() {
        if (this instanceof Clarify) {
            return ErrorCode.NEEDS_CLARIFICATION;
        }
        return this instanceof Stop ? ErrorCode.RUN_STOPPED : null;
    }

    static Pay pay(Intent intent) {
        String verb = intent instanceof Intent.Charge ? "pay " : "refund ";
        String to = intent.payee() == null ? "" : " to " + intent.payee().describe();
        return new Pay("The order is to " + verb + intent.money() + to + ".", intent);
    }

    static Clarify clarify(String question) {
        return new Clarify(question);
    }

    static Refuse refuse(ErrorCode code, String message) {
        return new Refuse(code, message, null, null);
    }

    static Refuse circuitOpen(Duration retryAfter) {
        return new Refuse(ErrorCode.CIRCUIT_OPEN, CIRCUIT_OPEN, retryAfter, null);
    }

    record Stored(
            Kind outcome,
            String message,
            @Nullable Intent intent,
            @Nullable ErrorCode code,
            @Nullable Duration retryAfter,
            List<PaymentSummary> payments,
            @Nullable String earlierPaymentId,
            @JsonInclude(JsonInclude.Include.NON_NULL) Lookups.@Nullable Sums totals) {}

    @Override
    default Stored storedForm() {
        return new Stored(
                kind(),
                message(),
                this instanceof Payable payable ? payable.intent() : null,
                code(),
                this instanceof Refuse refuse ? refuse.retryAfter() : null,
                this instanceof Answer answer ? answer.payments() : List.of(),
                this instanceof Refuse refuse ? refuse.earlierPaymentId() : null,
                this instanceof Answer answer ? answer.totals() : null);
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Outcome from(Stored stored) {
        String message = stored.message();
        return switch (stored.outcome()) {
            case PAY -> new Pay(message, requireNonNull(stored.intent()));
            case HOLD -> new Hold(message, requireNonNull(stored.intent()));
            case CLARIFY -> new Clarify(message);
            case REFUSE ->
                new Refuse(requireNonNull(stored.code()), message, stored.retryAfter(), stored.earlierPaymentId());
            case ANSWER -> new Answer(message, stored.payments(), stored.totals());
            case STOP -> new Stop(message);
            case PAUSE -> new Pause(message);
        };
    }
}
