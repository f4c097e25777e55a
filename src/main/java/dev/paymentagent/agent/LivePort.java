package dev.paymentagent.agent;

import dev.paymentagent.decision.DecisionPort;
import dev.paymentagent.decision.Query;
import java.time.Clock;
import java.time.Duration;
import java.util.function.Function;

/** The decision port of a live run. Its elapsed time moves only when an answer arrives, as it does in a replay. */
final class LivePort implements DecisionPort {

    private final Function<Query<?>, Object> answers;
    private final Clock clock;
    private final long startedAtMillis;
    private long elapsedMillis;

    LivePort(Function<Query<?>, Object> answers, Clock clock) {
        this.answers = answers;
        this.clock = clock;
        this.startedAtMillis = clock.millis();
    }

    @Override
    public Object answer(Query<?> query) {
        Object answer = answers.apply(query);
        elapsedMillis = Math.max(elapsedMillis, clock.millis() - startedAtMillis);
        return answer;
    }

    @Override
    public Duration elapsed() {
        return Duration.ofMillis(elapsedMillis);
    }
}
