package dev.paymentagent.agent.core;

import dev.paymentagent.agent.api.Budget;
import dev.paymentagent.agent.api.Thresholds;
import dev.paymentagent.agent.api.Tool;
import dev.paymentagent.agent.api.Turn;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the brakes see before a model call.
 *
 * @param spentAfterNextCall what will have been spent if the next call costs the most it can
 * @param toolFailuresAllowed for each tool that is still offered
 */
record BrakeInput(
        List<Turn> turns,
        Budget spentAfterNextCall,
        Budget budget,
        Duration elapsed,
        Thresholds thresholds,
        Map<Tool, Integer> toolFailuresAllowed) {

    static BrakeInput of(RunContext run, Set<Tool> offered, Budget nextCall) {
        Map<Tool, Integer> allowed = new EnumMap<>(Tool.class);
        offered.forEach(tool -> allowed.put(tool, run.thresholds(tool).toolFailures()));
        return new BrakeInput(
                run.turns(), run.spent().plus(nextCall), run.budget(), run.elapsed(), run.thresholds(), allowed);
    }

    Optional<Turn> lastTurn() {
        return turns.isEmpty() ? Optional.empty() : Optional.of(turns.get(turns.size() - 1));
    }

    long failuresOf(Tool tool) {
        return turns.stream()
                .flatMap(turn -> turn.failedTools().stream())
                .filter(tool::equals)
                .count();
    }
}
