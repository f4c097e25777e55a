package dev.paymentagent.caller;

/** What a caller lets an instruction pay with no question. */
public enum TrustModel {
    /** Only an order that code reads whole. */
    NONE,
    /** Also the model's reading of a text in which code finds the amount, and no reason to ask. */
    UNOPPOSED,
    /** Also any reading of the model's that the text supports, up to the approval threshold. */
    SUPPORTED
}
