package dev.paymentagent.workflow;

import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.run.Run;
import java.time.Duration;
import org.springframework.stereotype.Component;

/** Reads the outcome of each running step from the ledger, so it is the same on every replica and after a crash. */
@Component
class StepOutcomeTracker {

    private final WorkflowRepository workflows;
    private final WorkflowStateMachine stateMachine;
    private final StepPayments payments;
    private final CircuitRegistry circuits;

    StepOutcomeTracker(
            WorkflowRepository workflows,
            WorkflowStateMachine stateMachine,
            StepPayments payments,
            CircuitRegistry circuits) {
        this.workflows = workflows;
        this.stateMachine = stateMachine;
        this.payments = payments;
        this.circuits = circuits;
    }

    /** Locks the workflow, brings its steps up to date, and returns the result. Call it in a transaction. */
    Workflow lockAndRefresh(String workflowId) {
        Workflow workflow = workflows.lock(workflowId);
        for (Step step : workflow.steps().all()) {
            if (step.status() == Step.Status.RUNNING && step.runId() != null) {
                refresh(workflow, step, step.runId());
            }
        }
        return workflows.get(workflowId);
    }

    private void refresh(Workflow workflow, Step step, String runId) {
        if (workflow.cancelled()) {
            payments.withdraw(workflow.caller(), runId);
        }
        Run run = payments.runOf(step).orElseThrow();
        Payment payment = payments.paymentOf(run).orElse(null);
        if (payment == null) {
            if (!run.paused()) {
                String why = "Its paused run ended (" + EnumNames.of(run.outcome()) + "). No money moved.";
                stateMachine.fail(workflow, step, runId, why);
            }
            return;
        }
        if (payment.status() == PaymentStatus.SUCCEEDED) {
            stateMachine.succeed(workflow, step);
        } else if (!workflow.cancelled() && failedInOutage(payment)) {
            payments.releaseKey(run);
            stateMachine.pause(workflow, step, runId, cooldownLeft());
        } else if (payment.status().isFinal()) {
            stateMachine.fail(workflow, step, runId, null);
        }
    }

    /**
     * A failed payment has certainly moved nothing. It is not tried again if it has had a wait of its own, if the provider
     * had taken it on, or if a person has ended it.
     */
    private static boolean failedInOutage(Payment payment) {
        boolean providerEndedRefund = payment.terms().kind() == PaymentKind.REFUND && payment.providerId() != null;
        return payment.status() == PaymentStatus.FAILED
                && !payment.terms().byBank()
                && payment.schedule() == null
                && payment.reviews().resolution() == null
                && !payment.tracking().processing()
                && !providerEndedRefund;
    }

    private Duration cooldownLeft() {
        return circuits.named(CircuitSnapshot.PAYMENT_SERVICE).snapshot().retryAfter();
    }
}
