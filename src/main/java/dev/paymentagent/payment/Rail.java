package dev.paymentagent.payment;

/** The way by which a payment's money moves. */
public enum Rail {
    PROVIDER,
    /** A SEPA credit transfer, in a file that a person takes to the company's bank. */
    BANK
}
