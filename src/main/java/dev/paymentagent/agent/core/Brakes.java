package dev.paymentagent.agent.core;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.BrakeTrip.Action;
import dev.paymentagent.agent.api.Budget;
import dev.paymentagent.agent.api.PaymentSummary;
import dev.paymentagent.agent.api.Thresholds;
import dev.paymentagent.agent.api.Tool;
import dev.paymentagent.agent.api.Turn;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The brakes of the agent loop, in the order in which they act. */
final class Brakes {

    private static final int FIRST_TURN_THAT_CAN_SPIN = 3;

    /** What no further model call may pass. */
    static final List<Brake> BOUNDS = List.of(Brakes::iterations, Brakes::cost, Brakes::tokens, Brakes::latency);

    /** Output that is past repair comes before the budget, since more budget would not help that run. */
    static final List<Brake> ALL = List.of(
            Brakes::tool,
            Brakes::noProgress,
            Brakes::spin,
            Brakes::iterations,
            Brakes::output,
            Brakes::cost,
            Brakes::tokens,
            Brakes::latency);

    private Brakes() {}

    static Optional<Tool> failingTool(BrakeInput state) {
        return state.toolFailuresAllowed().entrySet().stream()
                .filter(allowed -> state.failuresOf(allowed.getKey()) >= allowed.getValue())
                .map(Map.Entry::getKey)
                .findFirst();
    }

    static BrakeTrip outOfTime(Duration elapsed, Thresholds thresholds) {
        return BrakeTrip.of(
                "run:latency",
                "run_deadline",
                elapsed.toMillis() + " ms",
                thresholds.maxDuration().toMillis() + " ms",
                Action.STOP,
                "The run is out of time.");
    }

    private static Optional<BrakeTrip> tool(BrakeInput state) {
        return failingTool(state)
                .map(tool -> BrakeTrip.of(
                        "tool:" + tool.toolName(),
                        "repeated_failures",
                        state.failuresOf(tool),
                        requireNonNull(state.toolFailuresAllowed().get(tool)),
                        Action.FALLBACK,
                        tool.toolName() + " kept failing, so it is withdrawn for this run."));
    }

    private static Optional<BrakeTrip> noProgress(BrakeInput state) {
        List<List<String>> signatures =
                state.turns().stream().map(Brakes::callsAndResults).toList();
        int repeats =
                signatures.isEmpty() ? 0 : Collections.frequency(signatures, signatures.get(signatures.size() - 1));
        int threshold = state.thresholds().repeatedTurns();
        return when(
                repeats >= threshold,
                () -> BrakeTrip.of(
                        "loop:no_progress",
                        "same_calls_same_results",
                        repeats,
                        threshold,
                        Action.STOP,
                        "The agent is blocked: the same calls keep getting the same results."));
    }

    private static List<String> callsAndResults(Turn turn) {
        Stream<String> calls = turn.exchange().calls().stream()
                .map(call -> call.name() + call.arguments().replaceAll("\\s", ""));
        return Stream.concat(calls, turn.exchange().results().stream()).toList();
    }

    private static Optional<BrakeTrip> spin(BrakeInput state) {
        Set<String> facts = new HashSet<>();
        int idleTurns = 0;
        for (Turn turn : state.turns()) {
            boolean addedFact = turn.found() != null && facts.addAll(factsIn(turn.found()));
            // An estimate is no evidence that the turn was short.
            boolean brief = !turn.estimated()
                    && turn.outputTokens() < state.thresholds().spinOutputTokens();
            idleTurns = brief && !addedFact ? idleTurns + 1 : 0;
        }
        int observed = idleTurns;
        int threshold = state.thresholds().spinTurns();
        return when(
                state.turns().size() >= FIRST_TURN_THAT_CAN_SPIN && observed >= threshold,
                () -> BrakeTrip.of(
                        "loop:spin",
                        "short_turns_without_new_facts",
                        observed,
                        threshold,
                        Action.STOP,
                        "The agent is spinning: its last turns found out nothing new."));
    }

    private static List<String> factsIn(List<PaymentSummary> found) {
        return found.isEmpty()
                ? List.of("nothing matches")
                : found.stream().map(payment -> payment.id() + payment.status()).toList();
    }

    private static Optional<BrakeTrip> iterations(BrakeInput state) {
        int threshold = state.thresholds().maxIterations();
        return when(
                state.turns().size() >= threshold,
                () -> BrakeTrip.of(
                        "loop:max_iterations",
                        "turn_limit",
                        state.turns().size(),
                        threshold,
                        Action.STOP,
                        "The agent reached its limit of turns."));
    }

    private static Optional<BrakeTrip> output(BrakeInput state) {
        long flaws = state.turns().stream().filter(turn -> turn.flaw() != null).count();
        int repairs = state.thresholds().repairs();
        return state.lastTurn()
                .map(Turn::flaw)
                .map(flaw -> BrakeTrip.of(
                        flaw.brake(),
                        "output_rejected",
                        flaws,
                        repairs,
                        flaws > repairs ? Action.STOP : Action.CONTINUE,
                        "The model's output was rejected: " + flaw.problem() + "."));
    }

    static List<BrakeTrip> overBudget(Budget after, Budget budget, Action action) {
        return Stream.of(cost(after, budget, action), tokens(after, budget, action))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<BrakeTrip> cost(BrakeInput state) {
        return cost(state.spentAfterNextCall(), state.budget(), Action.ESCALATE);
    }

    private static Optional<BrakeTrip> cost(Budget after, Budget budget, Action action) {
        return when(
                after.costUsd().compareTo(budget.costUsd()) > 0,
                () -> BrakeTrip.of(
                        "run:max_cost_usd",
                        "budget_would_be_passed",
                        after.costUsd().stripTrailingZeros().toPlainString(),
                        budget.costUsd().toPlainString(),
                        action,
                        "The next model call could pass the run's cost budget."));
    }

    private static Optional<BrakeTrip> tokens(BrakeInput state) {
        return tokens(state.spentAfterNextCall(), state.budget(), Action.ESCALATE);
    }

    private static Optional<BrakeTrip> tokens(Budget after, Budget budget, Action action) {
        return when(
                after.tokens() > budget.tokens(),
                () -> BrakeTrip.of(
                        "run:max_tokens",
                        "budget_would_be_passed",
                        after.tokens(),
                        budget.tokens(),
                        action,
                        "The next model call could pass the run's token budget."));
    }

    private static Optional<BrakeTrip> latency(BrakeInput state) {
        return when(
                state.elapsed().compareTo(state.thresholds().maxDuration()) >= 0,
                () -> outOfTime(state.elapsed(), state.thresholds()));
    }

    private static Optional<BrakeTrip> when(boolean fires, Supplier<BrakeTrip> trip) {
        return fires ? Optional.of(trip.get()) : Optional.empty();
    }
}
