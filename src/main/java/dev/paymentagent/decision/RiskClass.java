package dev.paymentagent.decision;

/** What a run could do at worst, judged from its request. Each class can have its own thresholds. */
public enum RiskClass {
    READS,
    PAYMENTS,
    REFUNDS
}
