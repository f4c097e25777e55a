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
    LOSE_REPLY,
    /** Charges and refunds stay in progress, as a bank debit does. They end as the next mode would have ended them. */
    PROCESSING
}
