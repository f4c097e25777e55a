package dev.paymentagent.workflow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.ledger.AuthorityCheck;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.processing.PaymentResult;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.springframework.stereotype.Component;

/**
 * Lets one worker at a time run a workflow's next step. A claim expires, so a dead worker cannot block a workflow. The
 * transaction that stores a payment checks the claim, so a worker that has lost it cannot pay.
 */
@Component
class StepClaimService {

    private static final Duration DEFAULT_WAIT = Duration.ofSeconds(30);

    record Claim(String token, Workflow workflow, Step step) {}

    private final Transactions transactions;
    private final WorkflowRepository workflows;
    private final WorkflowStateMachine stateMachine;
    private final StepOutcomeTracker outcomes;
    private final Ids ids;
    private final Clock clock;
    private final AuthorityCheck authority;

    StepClaimService(
            Transactions transactions,
            WorkflowRepository workflows,
            WorkflowStateMachine stateMachine,
            StepOutcomeTracker outcomes,
            Ids ids,
            Clock clock,
            AuthorityCheck authority) {
        this.transactions = transactions;
        this.workflows = workflows;
        this.stateMachine = stateMachine;
        this.outcomes = outcomes;
        this.ids = ids;
        this.clock = clock;
        this.authority = authority;
    }

    /** Claims the workflow for {@code lease}, if it is due and has a step that is ready. */
    Optional<Claim> take(String workflowId, Duration lease) {
        return transactions.write(() -> {
            Workflow workflow = outcomes.lockAndRefresh(workflowId);
            Instant now = clock.instant();
            if (workflow.dueAt() == null || workflow.dueAt().isAfter(now)) {
                return Optional.empty();
            }
            Step next = workflow.steps().nextReady().orElse(null);
            if (next == null) {
                workflows.release(workflowId, null, null);
                return Optional.empty();
            }
            if (authority.isSuspended(workflow.caller())) {
                workflows.requireApproval(workflowId);
                workflows.release(workflowId, now.plus(DEFAULT_WAIT), workflow.pausedSince());
                return Optional.empty();
            }
            Claim claim = new Claim(ids.next("claim"), workflow, next);
            workflows.claim(workflowId, claim.token(), now.plus(lease));
            if (next.status() == Step.Status.WAITING) {
                stateMachine.start(workflow, next);
            }
            return Optional.of(claim);
        });
    }

    /** Attaches the run to its step, inside the transaction that stores the run. Returns false if the claim is lost. */
    boolean attachRun(Claim claim, String runId) {
        boolean held =
                claim.token().equals(workflows.lock(claim.workflow().id()).claim());
        if (held) {
            stateMachine.attachRun(claim.workflow(), claim.step(), runId);
        }
        return held;
    }

    /** Records the result and releases the claim. If the claim is lost, the result is ignored. */
    void finish(Claim claim, PaymentResult result) {
        String workflowId = claim.workflow().id();
        transactions.run(() -> {
            Workflow workflow = workflows.lock(workflowId);
            Step step = workflow.steps().step(claim.step().id());
            if (claim.token().equals(workflow.claim()) && step.uncommitted()) {
                recordUncommitted(workflow, step, result);
            }
            if (claim.token().equals(outcomes.lockAndRefresh(workflowId).claim())) {
                workflows.release(workflowId, clock.instant(), null);
            }
        });
    }

    private void recordUncommitted(Workflow workflow, Step step, PaymentResult result) {
        if (result instanceof PaymentResult.AboutPayment || (result.replayed() && result.runId() != null)) {
            // The step's key was already known. This happens when a restore has imported its payment.
            stateMachine.attachRun(workflow, step, result.runId());
        } else if (result instanceof PaymentResult.Problem problem) {
            Duration wait = requireNonNullElse(problem.error().retryAfter(), DEFAULT_WAIT);
            switch (problem.error().code()) {
                case IN_PROGRESS, OVERLOADED, RESTORING ->
                    workflows.release(workflow.id(), clock.instant().plus(wait), workflow.pausedSince());
                case CIRCUIT_OPEN, MODEL_UNAVAILABLE ->
                    stateMachine.pause(workflow, step, requireNonNull(problem.runId()), wait);
                default -> stateMachine.fail(workflow, step, problem.runId(), problem.message());
            }
        } else {
            stateMachine.fail(
                    workflow, step, result.runId(), "The step was a question, not a payment. No money moved.");
        }
    }
}
