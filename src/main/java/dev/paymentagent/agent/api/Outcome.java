package dev.paymentagent.agent.api;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.support.ErrorCode;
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
public record Outcome(
        Kind outcome,
        String message,
        @Nullable Intent intent,
        @Nullable ErrorCode code,
        @Nullable Duration retryAfter,
        List<PaymentSummary> payments,
        @Nullable String earlierPaymentId) {

    public static final String CIRCUIT_OPEN = "The payment service is temporarily unavailable. Please try again later.";

    public static final String SEND_AGAIN = "Send the whole order again, with your answer in it.";

    public enum Kind {
        PAY,
        HOLD,
        CLARIFY,
        REFUSE,
        ANSWER,
        STOP,
        PAUSE
    }

    public static Outcome pay(Intent intent) {
        String verb = intent.kind() == PaymentKind.CHARGE ? "pay " : "refund ";
        String to = intent.payee() == null ? "" : " to " + intent.payee().describe();
        return new Outcome(
                Kind.PAY, "The order is to " + verb + intent.money() + to + ".", intent, null, null, List.of(), null);
    }

    /** Nothing remembers a question, so an answer alone, such as "Pay $120", would be a new order with no payee. */
    public static Outcome clarify(String question) {
        return withoutIntent(Kind.CLARIFY, question + " " + SEND_AGAIN, ErrorCode.NEEDS_CLARIFICATION);
    }

    public static Outcome refuse(ErrorCode code, String message) {
        return withoutIntent(Kind.REFUSE, message, code);
    }

    public static Outcome stop(String message) {
        return withoutIntent(Kind.STOP, message, ErrorCode.RUN_STOPPED);
    }

    public static Outcome pause(String message) {
        return withoutIntent(Kind.PAUSE, message, null);
    }

    public static Outcome answer(String message, List<PaymentSummary> payments) {
        return new Outcome(Kind.ANSWER, message, null, null, null, payments, null);
    }

    public static Outcome circuitOpen(Duration retryAfter) {
        return new Outcome(Kind.REFUSE, CIRCUIT_OPEN, null, ErrorCode.CIRCUIT_OPEN, retryAfter, List.of(), null);
    }

    public static Outcome duplicateOf(Lookups.ReferenceHolder holder) {
        String earlier = holder.paymentId() != null ? "payment " + holder.paymentId() : "paused run " + holder.runId();
        String message = "This reference already belongs to " + earlier + ".";
        return new Outcome(
                Kind.REFUSE, message, null, ErrorCode.DUPLICATE_REFERENCE, null, List.of(), holder.paymentId());
    }

    /** The same intent, waiting for a person. Reasons add up, since the approver should see them all. */
    public Outcome held(String reason) {
        String reasons = outcome == Kind.HOLD ? message + " " + reason : reason;
        return new Outcome(Kind.HOLD, reasons, requireNonNull(intent), null, null, List.of(), null);
    }

    private static Outcome withoutIntent(Kind outcome, String message, @Nullable ErrorCode code) {
        return new Outcome(outcome, message, null, code, null, List.of(), null);
    }
}
