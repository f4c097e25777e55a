package dev.paymentagent.workflow;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.database.Locks;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.Schedule;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.rules.LimitRules;
import dev.paymentagent.run.RecordQuota;
import dev.paymentagent.run.Run;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Starts, finds, cancels and retries workflows on a caller's behalf. */
@Service
class WorkflowService {

    /** @param replayed whether the key was already known, so that nothing new was started */
    record Started(Workflow workflow, boolean replayed) {}

    private final Transactions transactions;
    private final WorkflowRepository workflows;
    private final WorkflowStateMachine stateMachine;
    private final StepOutcomeTracker outcomes;
    private final Ids ids;
    private final StepPayments payments;
    private final Clock clock;
    private final RecordQuota allowance;
    private final WorkflowSettings settings;
    private final Locks locks;
    private final ImportedSteps importedSteps;

    WorkflowService(
            Transactions transactions,
            WorkflowRepository workflows,
            WorkflowStateMachine stateMachine,
            StepOutcomeTracker outcomes,
            Ids ids,
            StepPayments payments,
            Clock clock,
            RecordQuota allowance,
            WorkflowSettings settings,
            Locks locks,
            ImportedSteps importedSteps) {
        this.transactions = transactions;
        this.workflows = workflows;
        this.stateMachine = stateMachine;
        this.outcomes = outcomes;
        this.ids = ids;
        this.payments = payments;
        this.clock = clock;
        this.allowance = allowance;
        this.settings = settings;
        this.locks = locks;
        this.importedSteps = importedSteps;
    }

    Started start(WorkflowPlan plan) {
        String id = ids.next(Workflow.ID_PREFIX);
        Workflow workflow = transactions.write(() -> {
            Workflow accepted = stateMachine.accept(id, plan);
            // A repeat of the request may come after its steps' times.
            if (accepted.id().equals(id)) {
                plan.steps().forEach(this::requireTimeAhead);
                requireRoom(plan.caller());
                return importedSteps.stoppedIfRolledBack(accepted);
            }
            return accepted;
        });
        if (!workflow.fingerprint().equals(plan.fingerprint())) {
            throw new RefusedException(
                    ErrorCode.IDEMPOTENCY_KEY_REUSED,
                    "This Idempotency-Key was used for a different request, workflow " + workflow.id() + ".");
        }
        return new Started(workflow, !workflow.id().equals(id));
    }

    /** Another client's workflow is reported as not found. */
    Workflow get(Caller caller, String id) {
        return Optional.of(id)
                .filter(given -> Ids.isId(Workflow.ID_PREFIX, given))
                .flatMap(workflows::find)
                .filter(workflow -> caller.mayRead(workflow.caller()))
                .orElseThrow(() -> RefusedException.notFound("workflow"));
    }

    Workflow getOwn(Caller caller, String id) {
        Workflow workflow = get(caller, id);
        if (!workflow.caller().equals(caller.name())) {
            throw notOwn();
        }
        return workflow;
    }

    static RefusedException notOwn() {
        return new RefusedException(ErrorCode.FORBIDDEN, "Only the caller that started a workflow can change it.");
    }

    List<String> newestIds(Caller caller, @Nullable String before, int limit) {
        return workflows.newestIds(caller.confinedTo(), before, limit);
    }

    /** Skips the steps that have not paid, and withdraws those that wait for a person, in one transaction. */
    Workflow cancel(String by, String id) {
        return transactions.write(() -> {
            Workflow workflow = outcomes.lockAndRefresh(id);
            if (!workflow.mayStartSteps()) {
                return workflow;
            }
            stateMachine.cancel(workflow, by);
            workflow.steps().all().stream()
                    .filter(step -> !step.ended())
                    .map(Step::runId)
                    .filter(Objects::nonNull)
                    .forEach(runId -> payments.withdraw(by, runId));
            return outcomes.lockAndRefresh(id);
        });
    }

    /** Runs the failed and skipped steps again. A workflow that cannot be retried is returned as it is. */
    Workflow retry(Caller caller, String id) {
        getOwn(caller, id);
        return transactions.write(() -> {
            Workflow workflow = outcomes.lockAndRefresh(id);
            List<Step> unpaid = workflow.steps().all().stream()
                    .filter(step -> step.ended() && !step.succeeded())
                    .toList();
            if (workflow.objectionToRetry().isPresent() || unpaid.isEmpty()) {
                return workflow;
            }
            stateMachine.retry(workflow, unpaid.stream().map(this::reopened).toList(), caller.name());
            requireRoom(caller.name());
            return outcomes.lockAndRefresh(id);
        });
    }

    /** The provider may have corrected a step's payment since it failed. The step then keeps that payment. */
    private Step reopened(Step step) {
        Optional<Run> run = payments.runOf(step);
        if (run.flatMap(payments::paymentOf).filter(Payment::reservesAmount).isPresent()) {
            return step.with(Step.Status.RUNNING, step.runId());
        }
        run.ifPresent(payments::releaseKey);
        return step.waitingSince(null);
    }

    /** Call it in the transaction that has just opened a workflow. It also has the first step started. */
    private void requireRoom(String caller) {
        LimitRules.abandoned(allowance.abandonedTooMany(caller)).ifPresent(trip -> {
            throw new RefusedException(ErrorCode.POLICY_DENIED, trip.reason());
        });
        transactions.announceWork();
        locks.exclusive("workflows of " + caller);
        if (workflows.open(caller).size() > settings.maxOpenPerCaller()) {
            throw new RefusedException(
                    ErrorCode.POLICY_DENIED,
                    "This caller already has " + settings.maxOpenPerCaller()
                            + " open workflows, which is the most that it may have.");
        }
    }

    private void requireTimeAhead(Step step) {
        try {
            Schedule.requireAhead(
                    requireNonNull(step.checkedRequest()).request().payAt(), clock.instant());
        } catch (InvalidInputException invalid) {
            throw new InvalidInputException("step '" + step.id() + "': " + invalid.getMessage());
        }
    }
}
