package dev.paymentagent.workflow;

import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.RunEvent;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.run.TripRepository;
import dev.paymentagent.support.EnumNames;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Ends steps, with all that follows. This is where the {@code workflow:dag} brake fires. Under the lock only. */
@Component
class StepCompletion {

    private final WorkflowRepository workflows;
    private final StepRepository steps;
    private final WorkflowEventRepository history;
    private final RunRepository runs;
    private final TripRepository trips;
    private final Clock clock;

    StepCompletion(
            WorkflowRepository workflows,
            StepRepository steps,
            WorkflowEventRepository history,
            RunRepository runs,
            TripRepository trips,
            Clock clock) {
        this.workflows = workflows;
        this.steps = steps;
        this.history = history;
        this.runs = runs;
        this.trips = trips;
        this.clock = clock;
    }

    void succeed(Workflow workflow, Step step) {
        end(workflow, step.as(Step.Status.SUCCEEDED, step.runId(), null));
        carryOn(workflow);
    }

    void fail(Workflow workflow, Step step, @Nullable String runId, @Nullable String message) {
        Optional.ofNullable(runId)
                .flatMap(runs::find)
                .map(Run::decision)
                .ifPresent(decision -> decision.trips().forEach(trip -> history.add(workflow.id(), "brake", trip)));
        end(workflow, step.as(Step.Status.FAILED, runId, message));
        List<Step> downstream = new StepGraph(steps.of(workflow.id())).waitingOn(step);
        if (!downstream.isEmpty()) {
            fire(workflow, StepGraph.trip(step, downstream), runId);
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

    private void fire(Workflow workflow, BrakeTrip trip, @Nullable String runId) {
        history.add(workflow.id(), "brake", trip);
        if (runId != null) {
            Instant now = clock.instant();
            trips.add(trip.name(), trip.trigger(), runId, workflow.caller(), now);
            runs.append(runId, List.of(RunEvent.outsideRun("workflow_brake", now, trip)));
        }
    }

    private void end(Workflow workflow, Step ended) {
        steps.save(workflow.id(), ended);
        history.addAbout(workflow.id(), "step_" + EnumNames.of(ended.status()), ended);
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
