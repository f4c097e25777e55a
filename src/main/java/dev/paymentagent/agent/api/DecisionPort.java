package dev.paymentagent.agent.api;

import java.time.Duration;

/** The decider's only view of the world. No question moves money, and replay answers them all from a record. */
public interface DecisionPort {

    <A> A ask(Query<A> question);

    /** How long the run had taken when the latest answer came. It moves only with answers, so it replays exactly. */
    Duration elapsed();
}
