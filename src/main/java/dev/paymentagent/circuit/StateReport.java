package dev.paymentagent.circuit;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a set of circuits stands: our own, or those of any system that can give its metrics. */
public record StateReport(Status overallStatus, boolean fallbackAvailable, String summary, List<Entry> breakers) {

    public enum Status {
        @JsonProperty("ALL_CLOSED")
        ALL_CLOSED,
        @JsonProperty("DEGRADED")
        DEGRADED,
        @JsonProperty("OPEN_CIRCUIT")
        OPEN_CIRCUIT
    }

    /**
     * One circuit. A value is null only when metrics from elsewhere lack it.
     *
     * @param forced held open by an operator, so no cooldown is running
     * @param probeRecommended whether a trial call is due now
     */
    public record Entry(
            @Nullable String name,
            CircuitState state,
            boolean forced,
            @Nullable Integer failureCount,
            @Nullable Integer threshold,
            @Nullable Long cooldownPeriodSeconds,
            long cooldownRemainingSeconds,
            boolean probeRecommended,
            List<String> missingFields) {}

    public static StateReport of(List<CircuitSnapshot> circuits, boolean fallbackAvailable) {
        return from(circuits.stream().map(StateReport::entry).toList(), fallbackAvailable);
    }

    static StateReport verify(List<BreakerMetrics> metrics, Instant now, boolean fallbackAvailable) {
        return from(metrics.stream().map(breaker -> breaker.judge(now)).toList(), fallbackAvailable);
    }

    private static Entry entry(CircuitSnapshot circuit) {
        boolean cooling = circuit.state() == CircuitState.OPEN && !circuit.forced();
        return new Entry(
                circuit.name(),
                circuit.state(),
                circuit.forced(),
                circuit.failureCount(),
                circuit.threshold(),
                secondsRoundedUp(circuit.cooldown()),
                cooling ? secondsRoundedUp(circuit.retryAfter()) : 0,
                circuit.state() == CircuitState.HALF_OPEN && circuit.admitting(),
                List.of());
    }

    /** Whoever waits this long finds the cooldown over. */
    static long secondsRoundedUp(Duration duration) {
        return duration.isNegative() ? 0 : duration.plusNanos(999_999_999).toSeconds();
    }

    private static StateReport from(List<Entry> breakers, boolean fallbackAvailable) {
        List<Entry> notClosed = breakers.stream()
                .filter(entry -> entry.state() != CircuitState.CLOSED)
                .toList();
        if (notClosed.isEmpty()) {
            String summary = breakers.isEmpty() ? "No circuits were given." : "Every circuit is closed.";
            return new StateReport(Status.ALL_CLOSED, fallbackAvailable, summary, breakers);
        }
        boolean anyOpen = notClosed.stream().anyMatch(entry -> entry.state() == CircuitState.OPEN);
        String summary = notClosed.stream().map(StateReport::describe).collect(joining("; ", "", "."));
        return new StateReport(anyOpen ? Status.OPEN_CIRCUIT : Status.DEGRADED, fallbackAvailable, summary, breakers);
    }

    private static String describe(Entry entry) {
        String name = requireNonNullElse(entry.name(), "A circuit with no name");
        if (entry.state() == CircuitState.UNKNOWN) {
            return name + " cannot be judged without " + String.join(", ", entry.missingFields());
        }
        if (entry.state() == CircuitState.HALF_OPEN) {
            return name + (entry.probeRecommended() ? " is ready for a trial call" : " has a trial call under way");
        }
        return entry.forced()
                ? name + " is held open by an operator"
                : name + " is open for another " + entry.cooldownRemainingSeconds() + " s";
    }
}
