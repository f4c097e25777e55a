package dev.paymentagent.replay;

import dev.paymentagent.agent.api.Budget;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A way to replay: a level, with any changes. It can be run on any number of recordings. */
public final class Replay {
    private final Level level;
    private final Changes changes;
    private final @Nullable LiveModel live;
    private final Clock clock;

    private Replay(Level level, Changes changes, @Nullable LiveModel live, Clock clock) {
        this.level = level;
        this.changes = changes;
        this.live = live;
        this.clock = clock;
    }

    /** Runs today's code on the recorded answers. It needs nothing but the recording. */
    public static ReplayResult deterministic(Recording recording) {
        Clock still = Clock.fixed(Instant.EPOCH, ZoneOffset.UTC);
        return new Replay(Level.DETERMINISTIC, Changes.NONE, null, still).run(recording);
    }

    /**
     * @param changes as they were sent; a missing or null node is none
     * @throws InvalidInputException naming the field of {@code changes} that is wrong
     */
    public static Replay at(Level level, JsonNode changes, LiveModel model, Clock clock) {
        Changes read = Changes.read(changes);
        RecordedValueReader.require(
                read.equals(Changes.NONE) || level == Level.COUNTERFACTUAL || level == Level.FULL,
                "changes",
                "needs the level counterfactual or full");
        // No record can say what another model, or another prompt, would have answered.
        boolean otherReader = read.prompt() != null || read.model() != null;
        RecordedValueReader.require(
                !otherReader || !model.models().isEmpty(),
                read.model() != null ? "changes.model" : "changes.prompt",
                "needs a model: set spring.ai.openai.api-key or .base-url");
        return new Replay(level, read, level == Level.FULL || otherReader ? model : null, clock);
    }

    public Level level() {
        return level;
    }

    public boolean asksLiveModel() {
        return live != null && !live.models().isEmpty();
    }

    public ReplayResult run(Recording recording) {
        if (level != Level.TRACE) {
            return new Rerun(recording, changes, live, clock).at(level);
        }
        DecisionSummary recorded = DecisionSummary.of(recording.decision());
        return new ReplayResult(
                recording.runId(), level, true, List.of(), recorded, null, RunTrace.of(recording), null, Budget.NONE);
    }
}
