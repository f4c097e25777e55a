package dev.paymentagent.run;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.payment.PaymentKind;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a run should end.
 *
 * @param intent present exactly for PAY and HOLD
 * @param code present exactly for CLARIFY, REFUSE and STOP
 * @param payments what an answer found
 * @param earlierPaymentId the payment that already holds the reference
 */
public record Ruling(
        Outcome outcome,
        String message,
        @Nullable Intent intent,
        @Nullable Code code,
        @Nullable Duration retryAfter,
        List<PaymentSummary> payments,
        @Nullable String earlierPaymentId) {

    public static final String CIRCUIT_OPEN = "The payment service is temporarily unavailable. Please try again later.";

    public static final String SEND_AGAIN = "Send the whole order again, with your answer in it.";

    public enum Outcome {
        PAY,
        HOLD,
        CLARIFY,
        REFUSE,
        ANSWER,
        STOP,
        PAUSE
    }

    public static Ruling pay(Intent intent) {
        String verb = intent.kind() == PaymentKind.CHARGE ? "pay " : "refund ";
        String to = intent.payee() == null ? "" : " to " + intent.payee().describe();
        return new Ruling(
                Outcome.PAY,
                "The order is to " + verb + intent.money() + to + ".",
                intent,
                null,
                null,
                List.of(),
                null);
    }

    /** Nothing remembers a question, so an answer alone, such as "Pay $120", would be a new order with no payee. */
    public static Ruling clarify(String question) {
        return withoutIntent(Outcome.CLARIFY, question + " " + SEND_AGAIN, Code.NEEDS_CLARIFICATION);
    }

    public static Ruling refuse(Code code, String message) {
        return withoutIntent(Outcome.REFUSE, message, code);
    }

    public static Ruling stop(String message) {
        return withoutIntent(Outcome.STOP, message, Code.RUN_STOPPED);
    }

    public static Ruling pause(String message) {
        return withoutIntent(Outcome.PAUSE, message, null);
    }

    public static Ruling answer(String message, List<PaymentSummary> payments) {
        return new Ruling(Outcome.ANSWER, message, null, null, null, payments, null);
    }

    public static Ruling circuitOpen(Duration retryAfter) {
        return new Ruling(Outcome.REFUSE, CIRCUIT_OPEN, null, Code.CIRCUIT_OPEN, retryAfter, List.of(), null);
    }

    public static Ruling duplicateOf(Lookups.ReferenceHolder holder) {
        String earlier = holder.paymentId() != null ? "payment " + holder.paymentId() : "paused run " + holder.runId();
        String message = "This reference already belongs to " + earlier + ".";
        return new Ruling(Outcome.REFUSE, message, null, Code.DUPLICATE_REFERENCE, null, List.of(), holder.paymentId());
    }

    /** The same intent, waiting for a person. Reasons add up, since the approver should see them all. */
    public Ruling held(String reason) {
        String reasons = outcome == Outcome.HOLD ? message + " " + reason : reason;
        return new Ruling(Outcome.HOLD, reasons, requireNonNull(intent), null, null, List.of(), null);
    }

    private static Ruling withoutIntent(Outcome outcome, String message, @Nullable Code code) {
        return new Ruling(outcome, message, null, code, null, List.of(), null);
    }
}
