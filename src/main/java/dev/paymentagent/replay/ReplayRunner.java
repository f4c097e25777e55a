package dev.paymentagent.replay;

import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.DecisionEngine;
import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.decision.ModelUsage;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.decision.Policy;
import dev.paymentagent.decision.RecordingPort;
import dev.paymentagent.decision.Task;
import java.util.ArrayList;
import java.util.List;

/** Decides one recorded run again, and collects the differences. A resumed run is followed for as long as it matches. */
final class ReplayRunner {

    private final Replay replay;
    private final Recording recording;
    private final List<Difference> differences = new ArrayList<>();
    private final Assumptions assumptions;
    private ModelBudget spent = ModelBudget.NONE;

    ReplayRunner(Replay replay, Recording recording) {
        this.replay = replay;
        this.recording = recording;
        this.assumptions = new Assumptions(recording);
    }

    ReplayResult run() {
        Decision decision = null;
        try {
            decision = decideAll();
        } catch (RecordedAnswers.MissingException missing) {
            differences.add(new Difference("missing_recording", null, missing.getMessage()));
        }
        ReplayResult.Overruling overruled = recording.overruling();
        boolean wouldNotPay =
                recording.decisions().get(0).task().preview() || (overruled != null && differences.isEmpty());
        Outcome toExecute = decision == null || wouldNotPay ? null : decision.outcome();
        return new ReplayResult(
                recording.runId(),
                replay.level(),
                differences.isEmpty(),
                List.copyOf(differences),
                DecisionSummary.of(recording.lastDecision()),
                decision == null ? null : DecisionSummary.of(decision),
                overruled,
                assumptions.made(),
                null,
                replay.level() == ReplayLevel.FULL ? SandboxExecution.of(toExecute, replay.clock()) : null,
                spent);
    }

    private Decision decideAll() {
        List<RecordedDecision> all = recording.decisions();
        Task recordedPause = null;
        Task replayedPause = null;
        for (int number = 1; ; number++) {
            RecordedDecision recorded = all.get(number - 1);
            Task task = recordedPause == null || replayedPause == null
                    ? recorded.task()
                    : resumed(recorded.task(), recordedPause, replayedPause);
            Decision decision =
                    decide(task, recorded.policy(), RecordedAnswers.of(all.subList(number - 1, all.size())));
            boolean last = number == all.size();
            if (last
                    || decision.outcome().kind()
                            != recorded.decision().outcome().kind()) {
                if (!last) {
                    differences.add(new Difference("passes", all.size(), number));
                }
                compare(recording.lastDecision(), decision, "");
                return decision;
            }
            compare(recorded.decision(), decision, "pass_" + number + ".");
            if (decision.resumption() != null) {
                recordedPause = recorded.decision().resumption();
                replayedPause = decision.resumption();
            }
        }
    }

    private Decision decide(Task task, Policy policy, RecordedAnswers answers) {
        LiveModelCalls live = replay.live() == null ? null : new LiveModelCalls(replay.live(), replay.clock());
        RecordingPort port =
                new RecordingPort(new ReplayPort(answers, replay.changes(), live, assumptions), replay.clock());
        try {
            return DecisionEngine.decide(task, replay.changes().applyTo(policy, replay.live()), port);
        } finally {
            if (live != null) {
                // The cost is read from the events, because there is no decision if an answer was missing.
                spent = ModelUsage.in(port.events()).stream()
                        .map(ModelUsage::spent)
                        .reduce(spent, ModelBudget::plus);
                // An outage is a difference even if the rules reader then reached the recorded decision.
                live.outage().ifPresent(why -> differences.add(new Difference(ReplayResult.LIVE_MODEL, null, why)));
            }
        }
    }

    private void compare(Decision recorded, Decision replayed, String prefix) {
        differences.addAll(DecisionSummary.of(recorded).differencesTo(DecisionSummary.of(replayed), prefix));
    }

    /** Continues from the replay's own pause, and adds as much budget as the approver added. */
    private static Task resumed(Task recorded, Task recordedPause, Task replayedPause) {
        ModelBudget budget = recorded.budget();
        if (budget != null && recordedPause.budget() != null && replayedPause.budget() != null) {
            budget = replayedPause.budget().plus(budget.minus(recordedPause.budget()));
        }
        return new Task(
                recorded.request(),
                recorded.policyId(),
                recorded.preview(),
                replayedPause.turns(),
                replayedPause.spent(),
                budget);
    }
}
