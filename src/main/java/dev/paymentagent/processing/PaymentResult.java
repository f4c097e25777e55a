package dev.paymentagent.processing;

import dev.paymentagent.agent.api.Decision;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.run.Run;
import dev.paymentagent.support.ErrorCode;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What any entrance tells its caller. With a {@code code} it is a problem; without, it is a payment, a pause or an answer.
 *
 * @param isFinal false while the outcome is unknown, or the service may still move the money by itself
 * @param repeated whether it was answered from the ledger, because its key was known
 * @param retryable whether sending the same request again, with the same key, may succeed
 */
public record PaymentResult(
        @Nullable ErrorCode code,
        String message,
        Charged charged,
        boolean isFinal,
        @Nullable String runId,
        @Nullable Payment payment,
        @Nullable Decision decision,
        @Nullable Duration retryAfter,
        boolean repeated,
        boolean retryable) {

    public PaymentResult(
            @Nullable ErrorCode code,
            String message,
            Charged charged,
            boolean isFinal,
            @Nullable String runId,
            @Nullable Payment payment,
            @Nullable Decision decision,
            @Nullable Duration retryAfter,
            boolean repeated) {
        this(
                code,
                message,
                charged,
                isFinal,
                runId,
                payment,
                decision,
                retryAfter,
                repeated,
                code != null && code.retryable());
    }

    public static PaymentResult problem(ErrorCode code, String detail, Charged charged) {
        Duration wait = code == ErrorCode.OVERLOADED ? Duration.ofSeconds(1) : null;
        return new PaymentResult(code, detail, charged, charged != Charged.UNKNOWN, null, null, null, wait, false);
    }

    public static PaymentResult problem(ErrorCode code, String detail, Payment payment) {
        return of(code, detail, payment);
    }

    public static PaymentResult problem(ErrorCode code, String detail, Run unpaid) {
        return new PaymentResult(code, detail, Charged.NO, !unpaid.paused(), unpaid.id(), null, null, null, false);
    }

    public static PaymentResult of(@Nullable ErrorCode code, String message, Payment payment) {
        PaymentStatus status = payment.status();
        return new PaymentResult(
                code,
                message,
                status.charged(),
                status.isFinal(),
                payment.terms().runId(),
                payment,
                null,
                null,
                false);
    }

    public PaymentResult retryAfter(Duration wait) {
        return new PaymentResult(code, message, charged, isFinal, runId, payment, decision, wait, repeated, retryable);
    }

    PaymentResult about(Payment subject) {
        return new PaymentResult(
                code,
                message,
                charged,
                isFinal,
                subject.terms().runId(),
                subject,
                decision,
                retryAfter,
                repeated,
                retryable);
    }

    PaymentResult explainedBy(@Nullable Decision made) {
        return new PaymentResult(
                code, message, charged, isFinal, runId, payment, made, retryAfter, repeated, retryable);
    }

    PaymentResult replayed() {
        return new PaymentResult(
                code, message, charged, isFinal, runId, payment, decision, retryAfter, true, retryable);
    }

    PaymentResult notFinal() {
        return new PaymentResult(
                code, message, charged, false, runId, payment, decision, retryAfter, repeated, retryable);
    }

    PaymentResult notRetryable() {
        return new PaymentResult(
                code, message, charged, isFinal, runId, payment, decision, retryAfter, repeated, false);
    }
}
