package dev.paymentagent.replay;

import static dev.paymentagent.replay.RecordedValues.require;

import dev.paymentagent.decision.ModelBudget;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A replay level with its changes. It can be run on any number of recordings.
 *
 * @param live null if the recorded answers of the model are used
 */
public record Replay(
        ReplayLevel level, Changes changes, @Nullable LiveModel live, Clock clock) {

    /** @throws InvalidInputException if the changes cannot be made at this level or with this model */
    public static Replay at(ReplayLevel level, Changes changes, LiveModel model, Clock clock) {
        boolean takesChanges = level == ReplayLevel.COUNTERFACTUAL || level == ReplayLevel.FULL;
        require(takesChanges || changes.equals(Changes.NONE), "changes", "needs the level counterfactual or full");
        // A recording cannot say what another model, or another prompt, would have answered.
        boolean needsModel = changes.prompt() != null || changes.model() != null;
        require(
                !needsModel || !model.models().isEmpty(),
                changes.model() != null ? "changes.model" : "changes.prompt",
                "needs a model: set spring.ai.openai.api-key or .base-url");
        return new Replay(level, changes, level == ReplayLevel.FULL || needsModel ? model : null, clock);
    }

    boolean asksLiveModel() {
        return live != null && !live.models().isEmpty();
    }

    public ReplayResult run(Recording recording) {
        if (level != ReplayLevel.TRACE) {
            return new ReplayRunner(this, recording).run();
        }
        DecisionSummary recorded = DecisionSummary.of(recording.lastDecision());
        return new ReplayResult(
                recording.runId(),
                level,
                true,
                List.of(),
                recorded,
                null,
                recording.overruling(),
                List.of(),
                RunTrace.of(recording),
                null,
                ModelBudget.NONE);
    }
}
