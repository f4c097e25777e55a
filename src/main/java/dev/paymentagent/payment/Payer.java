package dev.paymentagent.payment;

/** A saved payment method and the customer who owns it, as the provider names them. */
public record Payer(String customer, String paymentMethod) {}
