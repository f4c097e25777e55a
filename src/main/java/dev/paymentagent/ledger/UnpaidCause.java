package dev.paymentagent.ledger;

import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.PaymentStatus;

/** Why the service itself ended a payment unpaid. It is stored as the payment's code, like a provider's decline code. */
public enum UnpaidCause {
    CIRCUIT_OPEN(PaymentStatus.FAILED),
    /** The attempt stopped before any call that could move money. */
    NOT_SENT(PaymentStatus.FAILED),
    /** An operator resolved a refund as paid, but the provider never received it. */
    NOT_AT_PROVIDER(PaymentStatus.FAILED),
    /** A rule forbade a scheduled payment when its time came. */
    POLICY_DENIED(PaymentStatus.FAILED),
    /** A restored backup has it as unsent, but it was tried after the backup and ended unpaid. */
    ENDED_AFTER_BACKUP(PaymentStatus.CANCELLED),
    /** A restore has brought back a payment with its key or its reference. */
    ALREADY_PAID(PaymentStatus.CANCELLED),
    /** The payee's bank sent a bank payment back. */
    RETURNED(PaymentStatus.FAILED),
    EXPIRED(PaymentStatus.CANCELLED),
    REJECTED(PaymentStatus.CANCELLED),
    WITHDRAWN(PaymentStatus.CANCELLED);

    private final PaymentStatus status;

    UnpaidCause(PaymentStatus status) {
        this.status = status;
    }

    public Settlement settlement() {
        return new Settlement(status, null, EnumNames.of(this));
    }
}
