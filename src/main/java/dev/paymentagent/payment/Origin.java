package dev.paymentagent.payment;

/** Who sent a payment to the provider. Only what this service sent counts towards a caller's limits and budgets. */
public enum Origin {
    SERVICE,
    /** A refund that was made elsewhere, such as in the provider's dashboard. */
    OUTSIDE,
    /** A charge that was made elsewhere, and that an operator has given to a caller, or that a caller has refunded. */
    ADOPTED
}
