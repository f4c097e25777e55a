package dev.paymentagent.run;

import java.time.Duration;

/** The decider's only view of the world. No question moves money, and replay answers them all from a record. */
public interface Outside {

    <A> A ask(Question<A> question);

    /** How long the run had taken when the latest answer came. It moves only with answers, so it replays exactly. */
    Duration elapsed();
}
