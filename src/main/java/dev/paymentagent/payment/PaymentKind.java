package dev.paymentagent.payment;

public enum PaymentKind {
    CHARGE,
    REFUND
}
