package dev.paymentagent.replay;

import dev.paymentagent.agent.api.Budget;
import dev.paymentagent.agent.api.Decision;
import dev.paymentagent.agent.api.ModelUsage;
import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.agent.api.RecordingPort;
import dev.paymentagent.agent.api.Task;
import dev.paymentagent.agent.core.DecisionEngine;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides a recorded run again, pass by pass, for as long as it keeps to the recorded path. */
final class Rerun {
    private final Recording recording;
    private final Changes changes;
    private final @Nullable LiveModel live;
    private final Clock clock;
    private final List<Difference> differences = new ArrayList<>();
    private Budget spent = Budget.NONE;

    Rerun(Recording recording, Changes changes, @Nullable LiveModel live, Clock clock) {
        this.recording = recording;
        this.changes = changes;
        this.live = live;
        this.clock = clock;
    }

    ReplayResult at(Level level) {
        Decision decision = null;
        try {
            decision = decideAll();
        } catch (RecordedAnswers.MissingException missing) {
            differences.add(new Difference("missing_recording", null, missing.getMessage()));
        }
        boolean preview = recording.passes().get(0).task().preview();
        return new ReplayResult(
                recording.runId(),
                level,
                differences.isEmpty(),
                List.copyOf(differences),
                DecisionSummary.of(recording.decision()),
                decision == null ? null : DecisionSummary.of(decision),
                null,
                level == Level.FULL
                        ? SandboxExecution.of(decision == null || preview ? null : decision.outcome(), clock)
                        : null,
                spent);
    }

    private Decision decideAll() {
        List<Pass> passes = recording.passes();
        Task recordedPause = null;
        Task replayedPause = null;
        for (int number = 1; ; number++) {
            Pass pass = passes.get(number - 1);
            Task task = recordedPause == null || replayedPause == null
                    ? pass.task()
                    : resumed(pass.task(), recordedPause, replayedPause);
            Decision decision =
                    decide(task, pass.policy(), new RecordedAnswers(passes.subList(number - 1, passes.size())));
            if (number == passes.size()
                    || decision.outcome().kind() != pass.decision().outcome().kind()) {
                if (number < passes.size()) {
                    differences.add(new Difference("passes", passes.size(), number));
                }
                compare(recording.decision(), decision, "");
                return decision;
            }
            compare(pass.decision(), decision, "pass_" + number + ".");
            if (decision.resumption() != null) {
                recordedPause = pass.decision().resumption();
                replayedPause = decision.resumption();
            }
        }
    }

    private Decision decide(Task task, Policy recorded, RecordedAnswers recordedAnswers) {
        LiveAnswers answers = live == null ? null : new LiveAnswers(live, clock);
        RecordingPort journal = new RecordingPort(new ReplayPort(recordedAnswers, changes, answers), clock);
        try {
            return DecisionEngine.decide(task, changes.applyTo(recorded, live), journal);
        } finally {
            if (answers != null) {
                spent = spent.plus(spentIn(journal));
                // The rules reader may have reached the same decision, which says nothing about the model.
                answers.outage().ifPresent(why -> differences.add(new Difference(ReplayResult.LIVE_MODEL, null, why)));
            }
        }
    }

    private void compare(Decision recorded, Decision replayed, String prefix) {
        differences.addAll(DecisionSummary.of(recorded).differencesTo(DecisionSummary.of(replayed), prefix));
    }

    /** Carries on from the replay's own pause, with as much more budget as the approver gave. */
    private static Task resumed(Task recorded, Task recordedPause, Task replayedPause) {
        Budget granted = recorded.budget();
        Budget then = recordedPause.budget();
        Budget now = replayedPause.budget();
        Budget budget = granted == null || then == null || now == null
                ? granted
                : now.plus(new Budget(granted.costUsd().subtract(then.costUsd()), granted.tokens() - then.tokens()));
        return new Task(
                recorded.request(),
                recorded.policyId(),
                recorded.preview(),
                replayedPause.turns(),
                replayedPause.spent(),
                budget);
    }

    /** From the journal, since a pass that ends in a missing recording has no decision to say it. */
    private static Budget spentIn(RecordingPort journal) {
        return ModelUsage.in(journal.events()).stream().map(ModelUsage::spent).reduce(Budget.NONE, Budget::plus);
    }
}
