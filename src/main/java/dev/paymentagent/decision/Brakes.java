package dev.paymentagent.decision;

import dev.paymentagent.caller.Tool;
import dev.paymentagent.payment.PaymentSummary;
import dev.paymentagent.rules.BrakeTrip;
import dev.paymentagent.rules.BrakeTrip.Action;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The brakes that are checked before each model call. They only report, and {@link AgentLoop} acts on the first trip.
 *
 * @param nextCall the most that the next call could cost
 */
record Brakes(RunContext run, List<Tool> offered, ModelBudget nextCall) {

    private static final int FIRST_TURN_THAT_CAN_SPIN = 3;

    /** Bad output comes before the budget, because a larger budget would not help such a run. */
    List<BrakeTrip> all() {
        return tripped(
                Stream.of(toolFailures(), noProgress(), spin(), iterations(), output(), cost(), tokens(), latency()));
    }

    /** The limits on turns, spending and time, which apply whatever the model did last. */
    List<BrakeTrip> limits() {
        return tripped(Stream.of(iterations(), cost(), tokens(), latency()));
    }

    List<BrakeTrip> budget() {
        return tripped(Stream.of(cost(), tokens()));
    }

    Optional<Tool> failingTool() {
        return offered.stream()
                .filter(tool -> failuresOf(tool) >= run.thresholds(tool).toolFailures())
                .findFirst();
    }

    static BrakeTrip outOfTime(RunContext run) {
        Duration allowed = run.thresholds().maxDuration();
        return Brake.RUN_DEADLINE.trip(
                run.elapsed().toMillis() + " ms", allowed.toMillis() + " ms", "The run is out of time.");
    }

    private Optional<BrakeTrip> toolFailures() {
        return failingTool()
                .map(tool -> BrakeTrip.of(
                        "tool:" + tool.toolName(),
                        "repeated_failures",
                        failuresOf(tool),
                        run.thresholds(tool).toolFailures(),
                        Action.FALLBACK,
                        tool.toolName() + " kept failing, so it is withdrawn for this run."));
    }

    private long failuresOf(Tool tool) {
        return run.turns().stream()
                .flatMap(turn -> turn.failedTools().stream())
                .filter(tool::equals)
                .count();
    }

    private Optional<BrakeTrip> noProgress() {
        List<List<String>> turns =
                run.turns().stream().map(Brakes::callsAndResults).toList();
        int repeats = turns.isEmpty() ? 0 : Collections.frequency(turns, turns.get(turns.size() - 1));
        int threshold = run.thresholds().repeatedTurns();
        String reason = "The agent is blocked: the same calls keep getting the same results.";
        return Brake.NO_PROGRESS.tripIf(repeats >= threshold, repeats, threshold, reason);
    }

    private static List<String> callsAndResults(Turn turn) {
        Stream<String> calls = turn.exchange().calls().stream()
                .map(call -> call.name() + call.arguments().replaceAll("\\s", ""));
        return Stream.concat(calls, turn.exchange().results().stream()).toList();
    }

    private Optional<BrakeTrip> spin() {
        Set<String> facts = new HashSet<>();
        int idleTurns = 0;
        for (Turn turn : run.turns()) {
            boolean addedFact = turn.found() != null && facts.addAll(factsIn(turn.found()));
            // An estimated token count is no evidence that the turn was short.
            boolean brief =
                    !turn.estimated() && turn.outputTokens() < run.thresholds().spinOutputTokens();
            idleTurns = brief && !addedFact ? idleTurns + 1 : 0;
        }
        int threshold = run.thresholds().spinTurns();
        boolean spinning = run.turns().size() >= FIRST_TURN_THAT_CAN_SPIN && idleTurns >= threshold;
        String reason = "The agent is spinning: its last turns found out nothing new.";
        return Brake.SPIN.tripIf(spinning, idleTurns, threshold, reason);
    }

    private static List<String> factsIn(List<PaymentSummary> found) {
        return found.isEmpty()
                ? List.of("nothing matches")
                : found.stream().map(payment -> payment.id() + payment.status()).toList();
    }

    private Optional<BrakeTrip> iterations() {
        int turns = run.turns().size();
        int limit = run.thresholds().maxIterations();
        return Brake.MAX_ITERATIONS.tripIf(turns >= limit, turns, limit, "The agent reached its limit of turns.");
    }

    /** A rejected output is always recorded, but it stops the run only when no repair is left. */
    private Optional<BrakeTrip> output() {
        List<Turn> turns = run.turns();
        Turn.Flaw flaw = turns.isEmpty() ? null : turns.get(turns.size() - 1).flaw();
        if (flaw == null) {
            return Optional.empty();
        }
        long flaws = turns.stream().filter(turn -> turn.flaw() != null).count();
        int repairs = run.thresholds().repairs();
        Brake brake =
                flaw.brake().equals(Brake.INVALID_OUTPUT.recordedName) ? Brake.INVALID_OUTPUT : Brake.UNGROUNDED_OUTPUT;
        BrakeTrip trip = brake.trip(flaws, repairs, "The model's output was rejected: " + flaw.problem() + ".");
        return Optional.of(flaws > repairs ? trip : trip.with(Action.CONTINUE));
    }

    private Optional<BrakeTrip> cost() {
        BigDecimal after = run.spent().plus(nextCall).costUsd().stripTrailingZeros();
        BigDecimal limit = run.budget().costUsd();
        String reason = "The next model call could pass the run's cost budget.";
        return Brake.MAX_COST.tripIf(after.compareTo(limit) > 0, after.toPlainString(), limit.toPlainString(), reason);
    }

    private Optional<BrakeTrip> tokens() {
        long after = run.spent().plus(nextCall).tokens();
        long limit = run.budget().tokens();
        String reason = "The next model call could pass the run's token budget.";
        return Brake.MAX_TOKENS.tripIf(after > limit, after, limit, reason);
    }

    private Optional<BrakeTrip> latency() {
        return run.outOfTime() ? Optional.of(outOfTime(run)) : Optional.empty();
    }

    private static List<BrakeTrip> tripped(Stream<Optional<BrakeTrip>> checks) {
        return checks.flatMap(Optional::stream).toList();
    }
}
