package dev.paymentagent.payment;

public enum PaymentStatus {
    SUCCEEDED,
    PENDING,
    AWAITING_APPROVAL,
    DECLINED,
    FAILED,
    CANCELLED,
    /** It waits for its time, or for the provider to come back. */
    SCHEDULED;

    public Charged charged() {
        return switch (this) {
            case SUCCEEDED -> Charged.YES;
            case PENDING -> Charged.UNKNOWN;
            default -> Charged.NO;
        };
    }

    public boolean isFinal() {
        return this != PENDING && this != AWAITING_APPROVAL && this != SCHEDULED;
    }
}
