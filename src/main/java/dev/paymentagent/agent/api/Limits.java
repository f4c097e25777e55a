package dev.paymentagent.agent.api;

import java.math.BigDecimal;

/** One caller's limits in one currency, in major units. A day is a UTC calendar day. */
public record Limits(BigDecimal perPayment, BigDecimal perDay, BigDecimal approvalAbove) {}
