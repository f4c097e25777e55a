package dev.paymentagent.circuit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.circuit.StateReport.Entry;
import dev.paymentagent.circuit.StateReport.Status;
import dev.paymentagent.json.Json;
import dev.paymentagent.web.RequestReader;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateReportTest {

    private static final Instant NOW = Instant.parse("2026-03-02T09:00:00Z");
    private static final Duration MINUTE = Duration.ofSeconds(60);

    @Test
    void reportsOurOwnCircuitsInTheContractsWords() {
        var open = new CircuitSnapshot(
                "paymentService", CircuitState.OPEN, false, false, 3, 3, MINUTE, Duration.ofMillis(41_001), NOW, NOW);

        assertThat(Json.MAPPER.readTree(Json.write(StateReport.of(List.of(open), true))))
                .isEqualTo(Json.MAPPER.readTree("""
                        {"overall_status": "OPEN_CIRCUIT", "fallback_available": true,
                         "summary": "paymentService is open for another 42 s.",
                         "breakers": [{"name": "paymentService", "state": "OPEN", "forced": false, "failure_count": 3,
                           "threshold": 3, "cooldown_period_seconds": 60, "cooldown_remaining_seconds": 42,
                           "probe_recommended": false, "missing_fields": []}]}"""));
    }

    @Test
    void recommendsAProbeOnlyWhenNobodyHasTakenIt() {
        StateReport report = StateReport.of(
                List.of(
                        new CircuitSnapshot(
                                "a", CircuitState.HALF_OPEN, true, false, 3, 3, MINUTE, Duration.ZERO, NOW, NOW),
                        new CircuitSnapshot("b", CircuitState.HALF_OPEN, false, false, 3, 3, MINUTE, MINUTE, NOW, NOW),
                        new CircuitSnapshot("c", CircuitState.OPEN, false, true, 0, 3, MINUTE, MINUTE, NOW, NOW)),
                false);

        assertThat(report.breakers()).extracting(Entry::probeRecommended).containsExactly(true, false, false);
        assertThat(report.breakers())
                .extracting(Entry::cooldownRemainingSeconds)
                .containsOnly(0L);
        assertThat(report.summary())
                .isEqualTo("a is ready for a trial call; b has a trial call under way; c is held open by an operator.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0   | null                        | CLOSED    | 0  | ALL_CLOSED
            2   | "2026-03-02T08:59:59Z"      | CLOSED    | 0  | ALL_CLOSED
            3   | "2026-03-02T08:59:15Z"      | OPEN      | 15 | OPEN_CIRCUIT
            3.0 | "2026-03-02T09:59:15+01:00" | OPEN      | 15 | OPEN_CIRCUIT
            9   | "2026-03-02T08:59:00.001Z"  | OPEN      | 1  | OPEN_CIRCUIT
            3   | "2026-03-02T08:59:00Z"      | HALF_OPEN | 0  | DEGRADED
            3   | "0001-01-01T00:00:00Z"      | HALF_OPEN | 0  | DEGRADED
            2   | null                        | UNKNOWN   | 0  | DEGRADED
            """)
    void judgesMetricsFromElsewhere(String failures, String last, CircuitState state, long remaining, Status overall) {
        StateReport report = verify("""
                [{"breaker": "search", "failure_count": %s, "threshold": 3, "cooldown_period_seconds": 60,
                  "last_failure_timestamp": %s}]""".formatted(failures, last));

        Entry entry = report.breakers().get(0);
        assertThat(entry.name()).isEqualTo("search");
        assertThat(entry.state()).isEqualTo(state);
        assertThat(entry.cooldownRemainingSeconds()).isEqualTo(remaining);
        assertThat(entry.probeRecommended()).isEqualTo(state == CircuitState.HALF_OPEN);
        assertThat(report.overallStatus()).isEqualTo(overall);
    }

    @Test
    void listsWhatIsMissingAndGuessesNothing() {
        Entry entry = verify("[{\"failure_count\": 0, \"threshold\": null}]")
                .breakers()
                .get(0);

        assertThat(entry.state()).isEqualTo(CircuitState.UNKNOWN);
        assertThat(entry.missingFields())
                .containsExactly("name", "threshold", "cooldown_period_seconds", "last_failure_timestamp");
    }

    private static StateReport verify(String metrics) {
        return StateReport.verify(
                Json.MAPPER
                        .readTree(metrics)
                        .valueStream()
                        .map(one -> RequestReader.bind(one, BreakerMetrics.class))
                        .toList(),
                NOW,
                false);
    }
}
