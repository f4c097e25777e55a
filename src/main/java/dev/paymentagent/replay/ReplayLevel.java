package dev.paymentagent.replay;

/** How much of a run a replay repeats. */
public enum ReplayLevel {
    /** Describes the recorded events in sentences, and runs nothing. */
    TRACE,
    /** Runs today's code on the recorded answers. */
    DETERMINISTIC,
    /** Asks the live model again, and pays in a sandbox that is then thrown away. */
    FULL,
    /** Runs today's code under changed settings. */
    COUNTERFACTUAL
}
