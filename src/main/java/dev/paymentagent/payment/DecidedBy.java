package dev.paymentagent.payment;

/** Who read the request: the model, the rules reader, or nobody because it came as fields. */
public enum DecidedBy {
    MODEL,
    RULES,
    REQUEST
}
