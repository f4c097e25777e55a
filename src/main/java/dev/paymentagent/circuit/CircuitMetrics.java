package dev.paymentagent.circuit;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.json.EnumNames;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One circuit's metrics, as this replica sees them. */
final class CircuitMetrics {

    private static final String PREFIX = "payments.circuit.";

    private final MeterRegistry registry;
    private final Tags circuit;
    private final Duration slowAfter;
    private final Counter attempts;
    private final Counter refusals;
    private final Counter timeouts;
    private final Counter slowCalls;
    private final Counter openings;
    private final Timer duration;
    private final Map<CircuitState, Counter> secondsIn = new EnumMap<>(CircuitState.class);
    private long countedUntilMillis;

    CircuitMetrics(MeterRegistry registry, String name, Duration slowAfter, long nowMillis) {
        this.registry = registry;
        this.circuit = Tags.of("circuit", name);
        this.slowAfter = slowAfter;
        this.countedUntilMillis = nowMillis;
        attempts = counter("attempts");
        refusals = counter("refusals");
        timeouts = counter("timeouts");
        slowCalls = counter("slow.calls");
        openings = counter("openings");
        duration = registry.timer(PREFIX + "call.duration", circuit);
        for (CircuitState state : List.of(CircuitState.CLOSED, CircuitState.OPEN, CircuitState.HALF_OPEN)) {
            secondsIn.put(state, counter("state.seconds", "state", EnumNames.of(state)));
        }
    }

    void attempt() {
        attempts.increment();
    }

    void refusal() {
        refusals.increment();
    }

    void opened() {
        openings.increment();
    }

    void trial(boolean late, Optional<String> fault) {
        String result = late ? "late" : fault.isPresent() ? "failure" : "success";
        counter("trials", "result", result).increment();
    }

    void finished(Duration took, Optional<String> fault) {
        duration.record(took);
        fault.ifPresent(cause -> counter("failures", "cause", cause).increment());
        if (fault.filter("timeout"::equals).isPresent()) {
            timeouts.increment();
        }
        if (fault.isEmpty() && took.compareTo(slowAfter) > 0) {
            slowCalls.increment();
        }
    }

    /** Adds the time since the last call to this state's total. */
    synchronized void addTimeIn(CircuitState state, long untilMillis) {
        if (untilMillis > countedUntilMillis) {
            requireNonNull(secondsIn.get(state)).increment((untilMillis - countedUntilMillis) / 1000.0);
            countedUntilMillis = untilMillis;
        }
    }

    private Counter counter(String name, String... labels) {
        return registry.counter(PREFIX + name, circuit.and(labels));
    }
}
