package dev.paymentagent.provider.sandbox;

/**
 * @param calls one for each attempt or look-up, whether or not it failed
 * @param charges how many charges moved money
 * @param refunds how many refunds moved money
 */
public record SandboxStatus(SandboxMode mode, long calls, long charges, long refunds) {}
