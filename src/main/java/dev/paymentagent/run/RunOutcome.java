package dev.paymentagent.run;

import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.PaymentStatus;

/** Where a run stands. A run with a payment has that payment's status, and a refused run has its error code. */
public enum RunOutcome {
    SUCCEEDED,
    PENDING,
    AWAITING_APPROVAL,
    SCHEDULED,
    DECLINED,
    FAILED,
    CANCELLED,
    PAUSED,
    EXPIRED,
    ANSWERED,
    PREVIEWED,
    INVALID_REQUEST,
    NOT_FOUND,
    POLICY_DENIED,
    IN_PROGRESS,
    DUPLICATE_REFERENCE,
    DUPLICATE_PAYMENT,
    DUPLICATE_INVOICE,
    NOT_PAID,
    WRONG_STATE,
    NEEDS_CLARIFICATION,
    RUN_STOPPED,
    CIRCUIT_OPEN,
    MODEL_UNAVAILABLE,
    STORAGE_UNAVAILABLE;

    public static RunOutcome of(PaymentStatus status) {
        return valueOf(status.name());
    }

    public static RunOutcome of(ErrorCode code) {
        return valueOf(code.name());
    }
}
