package dev.paymentagent.workflow;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.ledger.Payment;
import java.time.Clock;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** Ties steps to the payments that they made after a backup was taken. An imported payment has its step's idempotency key. */
@Service
public class ImportedSteps {

    private final Transactions transactions;
    private final WorkflowRepository workflows;
    private final WorkflowStateMachine stateMachine;
    private final StepOutcomeTracker outcomes;
    private final StepPayments payments;
    private final Clock clock;

    ImportedSteps(
            Transactions transactions,
            WorkflowRepository workflows,
            WorkflowStateMachine stateMachine,
            StepOutcomeTracker outcomes,
            StepPayments payments,
            Clock clock) {
        this.transactions = transactions;
        this.workflows = workflows;
        this.stateMachine = stateMachine;
        this.outcomes = outcomes;
        this.payments = payments;
        this.clock = clock;
    }

    public void tieToPayments() {
        for (String id : workflows.withUnpaidSteps()) {
            if (hasNews(workflows.get(id))) {
                transactions.run(() -> tie(workflows.lock(id)));
            }
        }
    }

    /** A new workflow may repeat one that a restore has lost, and that had been rolled back. Call it in the transaction that stores it. */
    Workflow stoppedIfRolledBack(Workflow accepted) {
        if (!wasRolledBack(accepted)) {
            return accepted;
        }
        tie(workflows.lock(accepted.id()));
        return workflows.get(accepted.id());
    }

    private boolean hasNews(Workflow workflow) {
        return workflow.steps().all().stream()
                        .anyMatch(step -> paymentOf(workflow, step).isPresent())
                || (!workflow.rollbackRequested() && wasRolledBack(workflow));
    }

    private void tie(Workflow workflow) {
        for (Step step : workflow.steps().all()) {
            paymentOf(workflow, step).ifPresent(payment -> {
                if (step.ended()) {
                    // It was retried after the backup.
                    workflows.reopen(workflow.id(), clock.instant());
                }
                stateMachine.attachRun(workflow, step, payment.terms().runId());
            });
        }
        Workflow current = outcomes.lockAndRefresh(workflow.id());
        if (wasRolledBack(current)) {
            // Only a workflow that has stopped can be rolled back, so the rest of it must not run.
            if (current.mayStartSteps()) {
                stateMachine.cancel(current, current.caller());
            }
            workflows.noteRollback(current.id());
            outcomes.lockAndRefresh(current.id());
        }
    }

    private Optional<Payment> paymentOf(Workflow workflow, Step step) {
        return step.succeeded() ? Optional.empty() : payments.sentUnder(workflow.paymentKeyHash(step));
    }

    private boolean wasRolledBack(Workflow workflow) {
        return workflow.steps().all().stream().anyMatch(step -> payments.isKeyInUse(workflow.refundKeyHash(step, 1)));
    }
}
