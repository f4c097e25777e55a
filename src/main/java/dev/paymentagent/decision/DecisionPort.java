package dev.paymentagent.decision;

import java.time.Duration;

/** The decision engine's only access to the outside. No query moves money, and a replay answers them from a recording. */
public interface DecisionPort {

    /** Returns a value of the query's answer type. */
    Object answer(Query<?> query);

    /** How long the run had taken when the latest answer came. It changes only with answers, so it replays exactly. */
    Duration elapsed();
}
