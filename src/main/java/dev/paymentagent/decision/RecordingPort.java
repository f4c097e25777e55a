package dev.paymentagent.decision;

import dev.paymentagent.payment.RunEvent;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Keeps every query, answer and step of a run in memory. The events are stored later, with the run. */
public final class RecordingPort {

    public record Asked(Object question, Object answer) {}

    private final DecisionPort outside;
    private final Clock clock;
    private final List<RunEvent> events = new ArrayList<>();

    public RecordingPort(DecisionPort outside, Clock clock) {
        this.outside = outside;
        this.clock = clock;
    }

    @SuppressWarnings("unchecked") // A port answers each query with its answer type.
    public <A> A ask(Query<A> query) {
        A answer = (A) outside.answer(query);
        record(query.eventType(), new Asked(query, answer));
        return answer;
    }

    public Duration elapsed() {
        return outside.elapsed();
    }

    public void record(String type, Object data) {
        events.add(
                new RunEvent(RunEvent.VERSION, type, clock.instant(), elapsed().toMillis(), data));
    }

    public List<RunEvent> events() {
        return List.copyOf(events);
    }
}
