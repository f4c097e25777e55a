package dev.paymentagent.payment;

/** Where a dispute stands. The three warnings are the states of an inquiry, which moves no money. */
public enum DisputeStatus {
    WARNING_NEEDS_RESPONSE,
    WARNING_UNDER_REVIEW,
    WARNING_CLOSED,
    NEEDS_RESPONSE,
    UNDER_REVIEW,
    WON,
    LOST,
    /** It ended before it became a chargeback. */
    PREVENTED;

    public boolean isOpen() {
        return this == WARNING_NEEDS_RESPONSE
                || this == WARNING_UNDER_REVIEW
                || this == NEEDS_RESPONSE
                || this == UNDER_REVIEW;
    }

    /** The provider takes the money back when a dispute opens, and returns it only if the dispute is won. */
    public boolean withdrawsMoney() {
        return this == NEEDS_RESPONSE || this == UNDER_REVIEW || this == LOST;
    }
}
