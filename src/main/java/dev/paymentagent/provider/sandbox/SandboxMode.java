package dev.paymentagent.provider.sandbox;

/** How the sandbox behaves. */
public enum SandboxMode {
    UP,
    /** Every call fails and moves nothing. */
    DOWN,
    /** Charges and refunds are declined. */
    DECLINE,
    /** The money moves, and the caller's time runs out before the reply. Look-ups work. */
    SLOW,
    /** The money moves, and the reply is lost. Look-ups work. */
    LOSE_REPLY
}
