package dev.paymentagent.payment;

/** Did money move? {@code NO} is said only when it is certain. */
public enum Charged {
    YES,
    NO,
    UNKNOWN
}
