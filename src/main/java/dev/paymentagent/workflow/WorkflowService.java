package dev.paymentagent.workflow;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.Ids;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.database.Transactions;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Starts, finds and cancels workflows on a caller's behalf. */
@Service
class WorkflowService {

    /** @param replayed whether the key was already known, so that nothing new was started */
    record Started(Workflow workflow, boolean replayed) {}

    private final Transactions transactions;
    private final WorkflowRepository workflows;
    private final WorkflowStateMachine stateMachine;
    private final StepOutcomeTracker outcomes;
    private final Ids ids;

    WorkflowService(
            Transactions transactions,
            WorkflowRepository workflows,
            WorkflowStateMachine stateMachine,
            StepOutcomeTracker outcomes,
            Ids ids) {
        this.transactions = transactions;
        this.workflows = workflows;
        this.stateMachine = stateMachine;
        this.outcomes = outcomes;
        this.ids = ids;
    }

    Started start(WorkflowPlan plan) {
        String id = ids.next(Workflow.ID_PREFIX);
        Workflow workflow = transactions.write(() -> stateMachine.accept(id, plan));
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
            throw new RefusedException(ErrorCode.FORBIDDEN, "Only the caller that started a workflow can change it.");
        }
        return workflow;
    }

    List<Workflow> list(Caller caller, @Nullable String before, int limit) {
        return workflows.list(caller.confinedTo(), before, limit);
    }

    /** Skips the steps that have not paid, and withdraws those that wait for a person, in one transaction. */
    Workflow cancel(Caller caller, String id) {
        getOwn(caller, id);
        return transactions.write(() -> {
            Workflow workflow = outcomes.lockAndRefresh(id);
            if (!workflow.mayStartSteps()) {
                return workflow;
            }
            stateMachine.cancel(workflow, caller.name());
            return outcomes.lockAndRefresh(id);
        });
    }
}
