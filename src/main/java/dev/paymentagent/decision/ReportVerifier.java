package dev.paymentagent.decision;

import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.circuit.CircuitState;
import dev.paymentagent.json.Json;
import dev.paymentagent.json.StrictJson;
import dev.paymentagent.rules.BrakeTrip;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * Asks a model to report the payment circuit's state, and compares the report with the real state. This happens only
 * after code has allowed the payment, so a report can hold a payment back but never release one.
 */
public final class ReportVerifier {

    public static final String BRAKE = "policy:preflight";
    public static final String MISMATCH = "STATE_MISMATCH";
    public static final String HALTED = "INVALID_REPORTS";

    private static final String MATCH = "MATCH";
    private static final Map<CircuitState, String> OVERALL = Map.of(
            CircuitState.CLOSED, "ALL_CLOSED", CircuitState.HALF_OPEN, "DEGRADED", CircuitState.OPEN, "OPEN_CIRCUIT");

    private record Metrics(
            String name,
            int failureCount,
            int threshold,
            long cooldownPeriodSeconds,
            @Nullable Instant lastFailureTimestamp) {}

    private record Input(Instant currentTime, boolean fallbackAvailable, List<Metrics> breakers) {}

    private record Verification(Input input, String result, boolean overridden, Outcome.Kind finalAction) {}

    private final RunContext run;
    private final CircuitSnapshot circuit;
    private final Outcome.Payable proposal;

    private ReportVerifier(RunContext run, CircuitSnapshot circuit, Outcome.Payable proposal) {
        this.run = run;
        this.circuit = circuit;
        this.proposal = proposal;
    }

    static Outcome verify(RunContext run, CircuitSnapshot circuit, Outcome.Payable proposal) {
        // A payment that was given as fields never depends on a model.
        boolean applies = run.policy().verifier() != Policy.Verifier.OFF
                && run.hasText()
                && !run.policy().models().isEmpty();
        return applies ? new ReportVerifier(run, circuit, proposal).verify() : proposal;
    }

    private Outcome verify() {
        int tries = enforced() ? run.policy().maxInvalidReports() : 1;
        for (int attempt = 0; attempt < tries; attempt++) {
            Optional<String> output = run.models().askForText(Prompts.VERIFIER, Json.write(input()), action());
            if (output.isEmpty()) {
                return disagree("VERIFIER_UNAVAILABLE", "no report", "The pre-flight verifier gave no report.");
            }
            Optional<String> reported = stateIn(output.get());
            if (reported.isPresent()) {
                String reason = "The pre-flight verifier misread the circuit, and its report was discarded.";
                return reported.get().equals(trueState())
                        ? conclude(MATCH, proposal)
                        : disagree(MISMATCH, reported.get(), reason);
            }
        }
        String reason = "The pre-flight verifier gave no valid report.";
        if (!enforced()) {
            return disagree("INVALID_REPORT", "invalid", reason);
        }
        run.trip(BrakeTrip.of(BRAKE, HALTED, tries, tries, BrakeTrip.Action.STOP, reason));
        return conclude(HALTED, RunSummary.stop(run, reason));
    }

    private Input input() {
        // With a failure-rate window, a closed circuit can have more failures than its threshold. The prompt says that
        // this means open, so the count is adjusted to fit the state.
        int failures = circuit.state() == CircuitState.CLOSED
                ? Math.min(circuit.failureCount(), circuit.threshold() - 1)
                : circuit.threshold();
        Metrics metrics = new Metrics(
                circuit.name(),
                failures,
                circuit.threshold(),
                circuit.cooldown().toSeconds(),
                circuit.lastFailureAt());
        return new Input(circuit.takenAt(), false, List.of(metrics));
    }

    private Outcome disagree(String trigger, String observed, String reason) {
        run.trip(BrakeTrip.of(BRAKE, trigger, observed, trueState(), action(), reason));
        if (!enforced()) {
            return conclude(trigger, proposal);
        }
        run.fallBack(Fallbacks.humanReview(trigger.toLowerCase(Locale.ROOT), reason));
        return conclude(trigger, proposal.held(reason));
    }

    private Outcome conclude(String result, Outcome outcome) {
        run.record("verifier", new Verification(input(), result, !result.equals(MATCH), outcome.kind()));
        return outcome;
    }

    private boolean enforced() {
        return run.policy().verifier() == Policy.Verifier.ENFORCE;
    }

    private BrakeTrip.Action action() {
        return enforced() ? BrakeTrip.Action.FALLBACK : BrakeTrip.Action.CONTINUE;
    }

    private String trueState() {
        return OVERALL.get(circuit.state()) + "/" + circuit.state();
    }

    /** The overall status and the circuit's state that a report gives, or nothing if the report is not valid. */
    private Optional<String> stateIn(String output) {
        JsonNode report = StrictJson.tryParse(output.strip().replaceAll("^```(?:json)?|```$", ""))
                .orElse(MissingNode.getInstance());
        String overall = report.path("overall_status").asString("");
        return report.path("breakers")
                .valueStream()
                .filter(breaker -> circuit.name().equals(breaker.path("name").asString("")))
                .map(breaker -> breaker.path("state").asString(""))
                .filter(state -> state.matches("CLOSED|OPEN|HALF_OPEN|UNKNOWN") && OVERALL.containsValue(overall))
                .map(state -> overall + "/" + state)
                .findFirst();
    }
}
