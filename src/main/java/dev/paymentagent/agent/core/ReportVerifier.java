package dev.paymentagent.agent.core;

import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.circuit.state.CircuitSnapshot;
import dev.paymentagent.circuit.state.CircuitState;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.support.Json;
import dev.paymentagent.support.StrictJson;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Has a model report the payment circuit's state, and compares that with the truth. It is consulted only after code has
 * allowed the call, so it can only ever hold a payment back.
 */
public final class ReportVerifier {

    public static final String BRAKE = "policy:preflight";
    public static final String MISMATCH = "STATE_MISMATCH";
    public static final String HALTED = "INVALID_REPORTS";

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
    private final CircuitSnapshot truth;
    private final Input input;
    private final boolean enforced;

    private ReportVerifier(RunContext run, CircuitSnapshot truth) {
        this.run = run;
        this.truth = truth;
        // Over a failure-rate window the count can pass the threshold while closed, which the prompt's rule cannot say.
        int failures = truth.state() == CircuitState.CLOSED
                ? Math.min(truth.failureCount(), truth.threshold() - 1)
                : truth.threshold();
        Metrics metrics = new Metrics(
                truth.name(), failures, truth.threshold(), truth.cooldown().toSeconds(), truth.lastFailureAt());
        input = new Input(truth.takenAt(), false, List.of(metrics));
        enforced = run.policy().verifier() == Policy.Verifier.ENFORCE;
    }

    static Outcome verify(RunContext run, CircuitSnapshot truth, Outcome proposal) {
        // A payment given as fields never depends on a model.
        if (run.policy().verifier() == Policy.Verifier.OFF
                || !run.hasText()
                || run.policy().models().isEmpty()) {
            return proposal;
        }
        return new ReportVerifier(run, truth).judge(proposal);
    }

    private Outcome judge(Outcome proposal) {
        int tries = enforced ? run.policy().maxInvalidReports() : 1;
        for (int attempt = 0; attempt < tries; attempt++) {
            Optional<String> output = run.models().report(Prompts.VERIFIER, Json.write(input), action());
            if (output.isEmpty()) {
                return disagree(
                        proposal, "VERIFIER_UNAVAILABLE", "no report", "The pre-flight verifier gave no report.");
            }
            Optional<String> reported = stateIn(output.get());
            if (reported.isPresent()) {
                return reported.get().equals(trueState())
                        ? conclude("MATCH", proposal)
                        : disagree(
                                proposal,
                                MISMATCH,
                                reported.get(),
                                "The pre-flight verifier misread the circuit, and its report was discarded.");
            }
        }
        String reason = "The pre-flight verifier gave no valid report.";
        if (!enforced) {
            return disagree(proposal, "INVALID_REPORT", "invalid", reason);
        }
        run.trip(BrakeTrip.of(BRAKE, HALTED, tries, tries, BrakeTrip.Action.STOP, reason));
        return conclude(HALTED, RunSummary.stop(run, reason));
    }

    private Outcome disagree(Outcome proposal, String trigger, String observed, String reason) {
        run.trip(BrakeTrip.of(BRAKE, trigger, observed, trueState(), action(), reason));
        if (!enforced) {
            return conclude(trigger, proposal);
        }
        run.fallBack(Fallbacks.humanReview(trigger.toLowerCase(Locale.ROOT), reason));
        return conclude(trigger, proposal.held(reason));
    }

    private Outcome conclude(String result, Outcome ruling) {
        run.note("verifier", new Verification(input, result, !result.equals("MATCH"), ruling.outcome()));
        return ruling;
    }

    private BrakeTrip.Action action() {
        return enforced ? BrakeTrip.Action.FALLBACK : BrakeTrip.Action.CONTINUE;
    }

    private String trueState() {
        return OVERALL.get(truth.state()) + "/" + truth.state();
    }

    /** The report's overall status and its state for our circuit, if it is a report at all. */
    private Optional<String> stateIn(String output) {
        JsonNode report;
        try {
            report = StrictJson.parse("the report", output.strip().replaceAll("^```(?:json)?|```$", ""));
        } catch (InvalidInputException notJson) {
            return Optional.empty();
        }
        String overall = report.path("overall_status").asString("");
        return report.path("breakers")
                .valueStream()
                .filter(breaker -> truth.name().equals(breaker.path("name").asString("")))
                .map(breaker -> breaker.path("state").asString(""))
                .filter(state -> state.matches("CLOSED|OPEN|HALF_OPEN|UNKNOWN") && OVERALL.containsValue(overall))
                .map(state -> overall + "/" + state)
                .findFirst();
    }
}
