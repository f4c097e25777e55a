package dev.paymentagent.replay;

public enum Level {
    /** Tells the story from the record, and runs nothing. */
    TRACE,
    /** Runs today's code on the recorded answers. */
    DETERMINISTIC,
    /** Asks the live model again, and pays in a sandbox that is then thrown away. */
    FULL,
    /** Runs today's code under changed settings. */
    COUNTERFACTUAL
}
