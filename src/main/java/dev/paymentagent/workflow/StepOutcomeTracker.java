package dev.paymentagent.workflow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.circuit.state.CircuitSnapshot;
import dev.paymentagent.ledger.IdempotencyKeyRepository;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.processing.approval.PausedRunService;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.support.EnumNames;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/**
 * Reads what became of each committed step from the ledger, so the answer is the same on any replica and after any
 * crash. Under the lock only.
 */
@Component
class StepOutcomeTracker {

    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);

    private final WorkflowRepository workflows;
    private final StepRepository steps;
    private final WorkflowEventRepository history;
    private final StepCompletion completion;
    private final RunRepository runs;
    private final PaymentRepository payments;
    private final IdempotencyKeyRepository keys;
    private final PausedRunService pausedRuns;
    private final CircuitRegistry circuits;
    private final WorkflowSettings settings;
    private final Clock clock;

    StepOutcomeTracker(
            WorkflowRepository workflows,
            StepRepository steps,
            WorkflowEventRepository history,
            StepCompletion completion,
            RunRepository runs,
            PaymentRepository payments,
            IdempotencyKeyRepository keys,
            PausedRunService pausedRuns,
            CircuitRegistry circuits,
            WorkflowSettings settings,
            Clock clock) {
        this.workflows = workflows;
        this.steps = steps;
        this.history = history;
        this.completion = completion;
        this.runs = runs;
        this.payments = payments;
        this.keys = keys;
        this.pausedRuns = pausedRuns;
        this.circuits = circuits;
        this.settings = settings;
        this.clock = clock;
    }

    /** Locks the workflow, brings its steps up to date, and returns it as it then stands. */
    Workflow collect(String workflowId) {
        Workflow workflow = workflows.lock(workflowId);
        for (Step step : steps.of(workflowId)) {
            if (step.status() == Step.Status.RUNNING && step.runId() != null) {
                follow(workflow, step, step.runId());
            }
        }
        return workflows.get(workflowId);
    }

    /** For a step that an outage kept from paying. It waits again, unless the outage has lasted too long. */
    void pause(Workflow workflow, Step step, String runId, Duration wait) {
        Instant now = clock.instant();
        Instant since = requireNonNullElse(workflow.pausedSince(), now);
        if (!now.isBefore(since.plus(settings.maxPause()))) {
            workflows.release(workflow.id(), now, since);
            completion.fail(
                    workflow, step, runId, "The outage lasted longer than a workflow may wait. No money moved.");
            return;
        }
        Instant until = now.plus(Collections.max(List.of(wait, SHORTEST_PAUSE)));
        steps.save(workflow.id(), step.as(Step.Status.WAITING, null, null));
        workflows.release(workflow.id(), until, since);
        history.add(workflow.id(), "paused", Map.of("step", step.id(), "run_id", runId, "until", until));
    }

    private void follow(Workflow workflow, Step step, String runId) {
        if (workflow.cancelled()) {
            // Withdraws a held payment or a paused run, and changes nothing else.
            pausedRuns.cancel(workflow.caller(), runs.find(runId).orElseThrow());
        }
        Run run = runs.find(runId).orElseThrow();
        if (run.paymentId() == null) {
            if (!run.paused()) {
                completion.fail(
                        workflow,
                        step,
                        runId,
                        "Its paused run ended (" + EnumNames.of(run.outcome()) + "). No money moved.");
            }
            return;
        }
        Payment payment = payments.get(run.paymentId());
        if (payment.status() == PaymentStatus.SUCCEEDED) {
            completion.succeed(workflow, step);
        } else if (lostToOutage(workflow, step, payment)) {
            pause(workflow, step, runId, untilTheTrial());
        } else if (!workflow.cancelled() && interrupted(payment)) {
            keys.release(requireNonNull(payment.terms().key()), runId);
            pause(workflow, step, runId, untilTheTrial());
        } else if (payment.status().isFinal()) {
            completion.fail(workflow, step, runId, null);
        }
    }

    private Duration untilTheTrial() {
        return circuits.named(CircuitSnapshot.PAYMENT_SERVICE).snapshot().retryAfter();
    }

    /** It can never be paid, and the fault was ours: it was never sent, or its sender died and it was then cancelled. */
    private boolean interrupted(Payment payment) {
        if (payment.status() != PaymentStatus.FAILED) {
            return false;
        }
        return "not_sent".equals(payment.code())
                || (payment.code() == null
                        && runs.events(payment.terms().runId()).stream()
                                .noneMatch(event ->
                                        event.at("/data/call").asString("").equals("attempt")));
    }

    /** The circuit refused it, or it was a paused workflow's trial. A free key means that it certainly did not charge. */
    private boolean lostToOutage(Workflow workflow, Step step, Payment payment) {
        return payment.status() == PaymentStatus.FAILED
                && !workflow.cancelled()
                && (workflow.pausedSince() != null || "circuit_open".equals(payment.code()))
                && keys.find(workflow.paymentKeyHash(step), clock.instant()).isEmpty();
    }
}
