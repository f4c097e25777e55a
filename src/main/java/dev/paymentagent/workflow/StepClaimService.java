package dev.paymentagent.workflow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.ledger.LedgerSettings;
import dev.paymentagent.policy.PolicyRegistry;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.Ids;
import dev.paymentagent.support.database.Database;
import dev.paymentagent.support.database.Transactions;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.springframework.stereotype.Component;

/**
 * Lets one worker at a time start a workflow's next step. A claim runs out, so no workflow is stranded, and the commit
 * of a payment checks it, so a worker that has lost its claim cannot pay.
 */
@Component
class StepClaimService {

    private static final Duration COMMIT_MARGIN = Duration.ofSeconds(15);
    private static final Duration UNSTATED_WAIT = Duration.ofSeconds(30);

    record Claim(String token, Workflow workflow, Step step) {}

    private final Transactions transactions;
    private final WorkflowRepository workflows;
    private final StepRepository steps;
    private final WorkflowEventRepository history;
    private final StepOutcomeTracker outcomes;
    private final StepCompletion completion;
    private final PolicyRegistry policies;
    private final LedgerSettings settings;
    private final Ids ids;
    private final Clock clock;

    StepClaimService(
            Transactions transactions,
            WorkflowRepository workflows,
            StepRepository steps,
            WorkflowEventRepository history,
            StepOutcomeTracker outcomes,
            StepCompletion completion,
            PolicyRegistry policies,
            LedgerSettings settings,
            Ids ids,
            Clock clock,
            Database database) {
        this.transactions = transactions;
        this.workflows = workflows;
        this.steps = steps;
        this.history = history;
        this.outcomes = outcomes;
        this.completion = completion;
        this.policies = policies;
        this.settings = settings;
        this.ids = ids;
        this.clock = clock;
        // Only one process has a SQLite database, so any claim in it is a dead one's.
        if (database.sqlite()) {
            transactions.run(() -> workflows.dropClaims(clock.instant()));
        }
    }

    Optional<Claim> take(String workflowId) {
        return transactions.write(() -> {
            Workflow workflow = outcomes.collect(workflowId);
            Instant now = clock.instant();
            if (workflow.dueAt() == null || workflow.dueAt().isAfter(now)) {
                return Optional.empty();
            }
            Step next = new StepGraph(steps.of(workflowId)).nextReady().orElse(null);
            if (next == null) {
                workflows.release(workflowId, null, null);
                return Optional.empty();
            }
            Claim claim = new Claim(ids.next("claim"), workflow, next);
            Duration lease =
                    policies.longestRun().plus(settings.providerTimeout()).plus(COMMIT_MARGIN);
            workflows.claim(workflowId, claim.token(), now.plus(lease));
            if (next.status() == Step.Status.WAITING) {
                steps.save(workflowId, next.as(Step.Status.RUNNING, null, null));
                history.addAbout(workflowId, "step_started", next);
            }
            return Optional.of(claim);
        });
    }

    /** Inside the cashier's commit: ties the run to its step, so that no crash can part them. False if the claim is lost. */
    boolean commit(Claim claim, String runId) {
        String workflowId = claim.workflow().id();
        boolean held = claim.token().equals(workflows.lock(workflowId).claim());
        if (held) {
            steps.save(workflowId, claim.step().as(Step.Status.RUNNING, runId, null));
        }
        return held;
    }

    /** Records the reply and gives the claim up. A worker that has lost its claim records nothing. */
    void finish(Claim claim, PaymentResult reply) {
        String workflowId = claim.workflow().id();
        transactions.run(() -> {
            Workflow workflow = workflows.lock(workflowId);
            Step step = new StepGraph(steps.of(workflowId)).step(claim.step().id());
            if (claim.token().equals(workflow.claim()) && step.uncommitted()) {
                recordUncommitted(workflow, step, reply);
            }
            if (claim.token().equals(outcomes.collect(workflowId).claim())) {
                workflows.release(workflowId, clock.instant(), null);
            }
        });
    }

    private void recordUncommitted(Workflow workflow, Step step, PaymentResult reply) {
        Duration wait = requireNonNullElse(reply.retryAfter(), UNSTATED_WAIT);
        if (reply.payment() != null || (reply.replayed() && reply.runId() != null)) {
            // The key was known, as it is after a restore from the provider's books.
            steps.save(workflow.id(), step.as(Step.Status.RUNNING, reply.runId(), null));
        } else if (reply.code() == ErrorCode.IN_PROGRESS || reply.code() == ErrorCode.OVERLOADED) {
            workflows.release(workflow.id(), clock.instant().plus(wait), workflow.pausedSince());
        } else if (reply.code() == ErrorCode.CIRCUIT_OPEN || reply.code() == ErrorCode.MODEL_UNAVAILABLE) {
            outcomes.pause(workflow, step, requireNonNull(reply.runId()), wait);
        } else {
            String message =
                    reply.code() == null ? "The step was a question, not a payment. No money moved." : reply.message();
            completion.fail(workflow, step, reply.runId(), message);
        }
    }
}
