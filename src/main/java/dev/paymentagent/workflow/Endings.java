package dev.paymentagent.workflow;

import dev.paymentagent.ledger.Firings;
import dev.paymentagent.ledger.Run;
import dev.paymentagent.ledger.RunLog;
import dev.paymentagent.payment.Words;
import dev.paymentagent.run.RunEvent;
import dev.paymentagent.run.Trip;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Ends steps, with all that follows. This is where the {@code workflow:dag} brake fires. Under the lock only. */
@Component
class Endings {

    private final WorkflowRows workflows;
    private final StepRows steps;
    private final History history;
    private final RunLog runLog;
    private final Firings firings;
    private final Clock clock;

    Endings(WorkflowRows workflows, StepRows steps, History history, RunLog runLog, Firings firings, Clock clock) {
        this.workflows = workflows;
        this.steps = steps;
        this.history = history;
        this.runLog = runLog;
        this.firings = firings;
        this.clock = clock;
    }

    void succeed(Workflow workflow, Step step) {
        end(workflow, step.as(Step.Status.SUCCEEDED, step.runId(), null));
        carryOn(workflow);
    }

    void fail(Workflow workflow, Step step, @Nullable String runId, @Nullable String message) {
        Optional.ofNullable(runId)
                .flatMap(runLog::find)
                .map(Run::decision)
                .ifPresent(decision -> decision.breakers().forEach(trip -> history.add(workflow.id(), "brake", trip)));
        end(workflow, step.as(Step.Status.FAILED, runId, message));
        List<Step> downstream = new Graph(steps.of(workflow.id())).waitingOn(step);
        if (!downstream.isEmpty()) {
            fire(workflow, Graph.trip(step, downstream), runId);
            String why = "It was skipped, because step '" + step.id() + "' failed. No money moved.";
            downstream.forEach(dependant -> end(workflow, dependant.skipped(step.id(), why)));
        }
        carryOn(workflow);
    }

    void skipUncommitted(Workflow workflow, String why) {
        steps.of(workflow.id()).stream()
                .filter(Step::uncommitted)
                .forEach(step -> end(workflow, step.skipped(null, why)));
        carryOn(workflow);
    }

    private void fire(Workflow workflow, Trip trip, @Nullable String runId) {
        history.add(workflow.id(), "brake", trip);
        if (runId != null) {
            Instant now = clock.instant();
            firings.add(trip.name(), trip.trigger(), runId, workflow.caller(), now);
            runLog.append(runId, List.of(RunEvent.outsideRun("workflow_brake", now, trip)));
        }
    }

    private void end(Workflow workflow, Step ended) {
        steps.save(workflow.id(), ended);
        history.addAbout(workflow.id(), "step_" + Words.of(ended.status()), ended);
    }

    private void carryOn(Workflow workflow) {
        if (steps.of(workflow.id()).stream().allMatch(Step::ended)) {
            workflows.end(workflow.id(), clock.instant());
            history.add(workflow.id(), "ended", Map.of());
        } else {
            workflows.wake(workflow.id(), clock.instant());
        }
    }
}
