package dev.paymentagent.agent.api;

import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Keeps, in memory, every question with its answer and every step taken. The events are written with the commits. */
public final class RecordingPort implements DecisionPort {

    public record Asked(Object question, Object answer) {}

    private final DecisionPort outside;
    private final Clock clock;
    private final List<RunEvent> unsaved = new ArrayList<>();

    public RecordingPort(DecisionPort outside, Clock clock) {
        this.outside = outside;
        this.clock = clock;
    }

    @Override
    public <A> A ask(Query<A> question) {
        A answer = outside.ask(question);
        note(question.eventType(), new Asked(question, answer));
        return answer;
    }

    @Override
    public Duration elapsed() {
        return outside.elapsed();
    }

    public void note(String type, Object data) {
        unsaved.add(
                new RunEvent(RunEvent.VERSION, type, clock.instant(), elapsed().toMillis(), data));
    }

    public List<RunEvent> events() {
        return List.copyOf(unsaved);
    }
}
