package dev.paymentagent.workflow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.Durations;
import dev.paymentagent.payment.RunEvent;
import dev.paymentagent.rules.BrakeTrip;
import dev.paymentagent.run.RecordQuota;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.run.TripRepository;
import dev.paymentagent.webhook.EventPublisher;
import dev.paymentagent.workflow.WorkflowEventRepository.EventType;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Makes every change to a workflow's steps, and records it in the history. Call it in a transaction that has locked the
 * workflow.
 */
@Component
class WorkflowStateMachine {

    private final WorkflowRepository workflows;
    private final StepRepository steps;
    private final WorkflowEventRepository events;
    private final RunRepository runs;
    private final TripRepository trips;
    private final WorkflowSettings settings;
    private final Clock clock;
    private final EventPublisher publisher;
    private final RecordQuota allowance;

    WorkflowStateMachine(
            WorkflowRepository workflows,
            StepRepository steps,
            WorkflowEventRepository events,
            RunRepository runs,
            TripRepository trips,
            WorkflowSettings settings,
            Clock clock,
            EventPublisher publisher,
            RecordQuota allowance) {
        this.workflows = workflows;
        this.steps = steps;
        this.events = events;
        this.runs = runs;
        this.trips = trips;
        this.settings = settings;
        this.clock = clock;
        this.publisher = publisher;
        this.allowance = allowance;
    }

    /** Stores a new workflow. If the plan's key is taken, this returns the workflow that has it. */
    Workflow accept(String id, WorkflowPlan plan) {
        if (!workflows.insert(id, plan, clock.instant())) {
            return workflows.withKey(requireNonNull(plan.keyHash()));
        }
        events.add(id, EventType.ACCEPTED, Map.of("steps", plan.steps().size()));
        return workflows.get(id);
    }

    void start(Workflow workflow, Step step) {
        save(workflow, step.with(Step.Status.RUNNING, null), EventType.STEP_STARTED);
    }

    /** From now on, the ledger's record of this run decides the step's outcome. */
    void attachRun(Workflow workflow, Step step, @Nullable String runId) {
        steps.save(workflow.id(), step.with(Step.Status.RUNNING, runId));
    }

    void succeed(Workflow workflow, Step step) {
        save(workflow, step.with(Step.Status.SUCCEEDED, step.runId()), EventType.STEP_SUCCEEDED);
        continueOrEnd(workflow);
    }

    /** Fails the step. If others depend on it, the {@code workflow:dag} brake trips and they are skipped. */
    void fail(Workflow workflow, Step step, @Nullable String runId, @Nullable String message) {
        Optional.ofNullable(runId)
                .flatMap(runs::find)
                .map(Run::decision)
                .ifPresent(
                        decision -> decision.trips().forEach(trip -> events.add(workflow.id(), EventType.BRAKE, trip)));
        save(workflow, step.failed(runId, message), EventType.STEP_FAILED);
        List<Step> dependants = steps.of(workflow.id()).waitingOn(step);
        if (!dependants.isEmpty()) {
            recordTrip(workflow, StepGraph.trip(step, dependants), runId);
            String why = "It was skipped, because step '" + step.id() + "' failed. No money moved.";
            dependants.forEach(dependant -> save(workflow, dependant.skipped(step.id(), why), EventType.STEP_SKIPPED));
        }
        continueOrEnd(workflow);
    }

    /** Makes a step wait again after an outage kept it from paying. If the outage has lasted too long, the step fails. */
    void pause(Workflow workflow, Step step, String runId, Duration wait) {
        Instant now = clock.instant();
        Instant since = requireNonNullElse(step.firstFailedAt(), requireNonNullElse(workflow.pausedSince(), now));
        if (!now.isBefore(since.plus(settings.maxPause()))) {
            workflows.release(workflow.id(), now, since);
            fail(workflow, step, runId, "The outage lasted longer than a workflow may wait. No money moved.");
            return;
        }

        Instant until = now.plus(Collections.max(List.of(wait, Durations.backOff(since, now))));
        steps.save(workflow.id(), step.waitingSince(since));
        workflows.release(workflow.id(), until, since);
        events.add(workflow.id(), EventType.PAUSED, Map.of("step", step.id(), "run_id", runId, "until", until));
    }

    /** Ends any claim, and skips every step that has no run yet. */
    void cancel(Workflow workflow, String by) {
        workflows.cancel(workflow.id());
        events.add(workflow.id(), EventType.CANCELLED, Map.of("by", by));
        String why = "The workflow was cancelled before this step paid. No money moved.";
        workflow.steps().all().stream()
                .filter(Step::uncommitted)
                .forEach(step -> save(workflow, step.skipped(null, why), EventType.STEP_SKIPPED));
        continueOrEnd(workflow);
    }

    /** Puts failed and skipped steps back, each in the state that is given, and lets the workflow run again. */
    void retry(Workflow workflow, List<Step> reopened, String by) {
        reopened.forEach(step -> steps.save(workflow.id(), step));
        workflows.reopen(workflow.id(), clock.instant());
        events.add(
                workflow.id(),
                EventType.RETRIED,
                Map.of("by", by, "steps", reopened.stream().map(Step::id).toList()));
    }

    void recordRefund(Workflow workflow, Step step, @Nullable String refundRunId) {
        events.addAbout(workflow.id(), EventType.REFUND_REQUESTED, step.with(step.status(), refundRunId));
    }

    private void recordTrip(Workflow workflow, BrakeTrip trip, @Nullable String runId) {
        events.add(workflow.id(), EventType.BRAKE, trip);
        if (runId != null) {
            Instant now = clock.instant();
            trips.add(trip.name(), trip.trigger(), runId, workflow.caller(), now);
            runs.append(runId, List.of(RunEvent.outsideRun("workflow_brake", now, trip)));
        }
    }

    private void save(Workflow workflow, Step step, EventType event) {
        steps.save(workflow.id(), step);
        events.addAbout(workflow.id(), event, step);
        if (step.ended() && !step.succeeded()) {
            allowance.noteAbandoned(workflow.caller());
        }
    }

    private void continueOrEnd(Workflow workflow) {
        if (steps.of(workflow.id()).all().stream().allMatch(Step::ended)) {
            workflows.end(workflow.id(), clock.instant());
            events.add(workflow.id(), EventType.ENDED, Map.of());
            announceEnd(workflows.get(workflow.id()));
        } else {
            workflows.wake(workflow.id(), clock.instant());
        }
    }

    private void announceEnd(Workflow ended) {
        Map<String, Long> counts = ended.steps().all().stream()
                .collect(groupingBy(step -> EnumNames.of(step.status()), TreeMap::new, Collectors.counting()));
        publisher.publish(
                EventPublisher.Topic.WORKFLOW_ENDED,
                Map.of("workflow_id", ended.id(), "caller", ended.caller(), "status", ended.status(), "steps", counts));
    }
}
