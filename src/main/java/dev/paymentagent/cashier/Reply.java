package dev.paymentagent.cashier;

import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.Run;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.run.Code;
import dev.paymentagent.run.Decision;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What any entrance tells its caller. With a {@code code} it is a problem; without, it is a payment, a pause or an answer.
 *
 * @param isFinal false while the outcome is unknown, or the service may still move the money by itself
 * @param repeated whether it was answered from the ledger, because its key was known
 * @param retryable whether sending the same request again, with the same key, may succeed
 */
public record Reply(
        @Nullable Code code,
        String message,
        Charged charged,
        boolean isFinal,
        @Nullable String runId,
        @Nullable Payment payment,
        @Nullable Decision decision,
        @Nullable Duration retryAfter,
        boolean repeated,
        boolean retryable) {

    public Reply(
            @Nullable Code code,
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

    public static Reply problem(Code code, String detail, Charged charged) {
        Duration wait = code == Code.OVERLOADED ? Duration.ofSeconds(1) : null;
        return new Reply(code, detail, charged, charged != Charged.UNKNOWN, null, null, null, wait, false);
    }

    static Reply problem(Code code, String detail, Payment payment) {
        return of(code, detail, payment);
    }

    static Reply problem(Code code, String detail, Run unpaid) {
        return new Reply(code, detail, Charged.NO, !unpaid.paused(), unpaid.id(), null, null, null, false);
    }

    static Reply of(@Nullable Code code, String message, Payment payment) {
        PaymentStatus status = payment.status();
        return new Reply(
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

    public Reply retryAfter(Duration wait) {
        return new Reply(code, message, charged, isFinal, runId, payment, decision, wait, repeated, retryable);
    }

    Reply about(Payment subject) {
        return new Reply(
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

    Reply explainedBy(@Nullable Decision made) {
        return new Reply(code, message, charged, isFinal, runId, payment, made, retryAfter, repeated, retryable);
    }

    Reply replayed() {
        return new Reply(code, message, charged, isFinal, runId, payment, decision, retryAfter, true, retryable);
    }

    Reply notFinal() {
        return new Reply(code, message, charged, false, runId, payment, decision, retryAfter, repeated, retryable);
    }

    Reply notRetryable() {
        return new Reply(code, message, charged, isFinal, runId, payment, decision, retryAfter, repeated, false);
    }
}
