package dev.paymentagent.workflow;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.processing.CheckedRequest;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.processing.PaymentService;
import dev.paymentagent.processing.SubmissionFactory;
import dev.paymentagent.processing.api.RefundRequest;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.support.database.Transactions;
import dev.paymentagent.workflow.Rollback.Entry;
import dev.paymentagent.workflow.Rollback.Status;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.springframework.stereotype.Service;

/** Refunds what a workflow charged, dependants first. Each refund has an idempotency key, so a repeat is safe. */
@Service
class RollbackService {

    private final Transactions transactions;
    private final WorkflowRepository workflows;
    private final WorkflowStateMachine stateMachine;
    private final StepPayments payments;
    private final SubmissionFactory submissions;
    private final PaymentService paymentService;

    RollbackService(
            Transactions transactions,
            WorkflowRepository workflows,
            WorkflowStateMachine stateMachine,
            StepPayments payments,
            SubmissionFactory submissions,
            PaymentService paymentService) {
        this.transactions = transactions;
        this.workflows = workflows;
        this.stateMachine = stateMachine;
        this.payments = payments;
        this.submissions = submissions;
        this.paymentService = paymentService;
    }

    Rollback rollBack(Caller caller, Workflow workflow) {
        List<Step> dependantsFirst = new ArrayList<>(workflow.steps().inOrder());
        Collections.reverse(dependantsFirst);
        List<Entry> entries = new ArrayList<>();
        for (Step step : dependantsFirst) {
            payments.runOf(step)
                    .flatMap(payments::paymentOf)
                    .filter(payment -> payment.terms().kind() == PaymentKind.CHARGE)
                    .filter(charge -> charge.status() == PaymentStatus.SUCCEEDED
                            || !charge.status().isFinal())
                    .ifPresent(charge -> entries.add(refund(caller, workflow, step, charge)));
        }
        return new Rollback(workflows.get(workflow.id()), entries);
    }

    /**
     * Refunds what is left of the charge. Attempts have numbered keys, and a key stays with its refund. So the loop first
     * replays the attempts of earlier rollbacks, and sends a new refund only if they have all ended.
     */
    private Entry refund(Caller caller, Workflow workflow, Step step, Payment charge) {
        if (charge.status() != PaymentStatus.SUCCEEDED) {
            return new Entry(step, charge, Status.UNSETTLED, null);
        }
        CheckedRequest remainder = submissions.check(caller, charge.id(), RefundRequest.ALL);
        PaymentResult succeeded = null;
        for (int attempt = 1; ; attempt++) {
            String keyHash = workflow.refundKeyHash(step, attempt);
            if (!payments.isKeyInUse(keyHash) && refundable(charge).minorUnits() == 0) {
                return new Entry(step, charge, statusWhenNothingIsLeft(charge, succeeded != null), succeeded);
            }
            PaymentResult refund =
                    paymentService.submit(remainder.submission(Entrance.WORKFLOW, keyHash, workflow.id(), null));
            if (!refund.replayed()) {
                transactions.run(() -> stateMachine.recordRefund(workflows.lock(workflow.id()), step, refund.runId()));
            }
            boolean endedEarlier = refund.isFinal() && refund.replayed();
            if (refund.charged() == Charged.YES) {
                succeeded = refund;
            } else if (!endedEarlier && !withdrawIfTooLarge(workflow, refund, charge)) {
                return new Entry(step, charge, refund.isFinal() ? Status.FAILED : Status.UNSETTLED, refund);
            }
        }
    }

    /** A pending refund may still fail, whoever asked for it. */
    private Status statusWhenNothingIsLeft(Payment charge, boolean refundedByRollback) {
        Payment current = payments.reload(charge);
        if (!current.refunded()
                .minus(current.refundPending())
                .equals(current.terms().money())) {
            return Status.UNSETTLED;
        }
        return refundedByRollback ? Status.REFUNDED : Status.NOTHING_LEFT;
    }

    /** If other refunds were paid while ours waited for approval, ours may now be too large to be approved. */
    private boolean withdrawIfTooLarge(Workflow workflow, PaymentResult refund, Payment charge) {
        return refund instanceof PaymentResult.AboutPayment held
                && held.payment().status() == PaymentStatus.AWAITING_APPROVAL
                && held.payment().terms().money().exceeds(refundable(charge).amount())
                && payments.withdraw(workflow, held.runId());
    }

    private Money refundable(Payment charge) {
        return payments.reload(charge).summary().refundable();
    }
}
