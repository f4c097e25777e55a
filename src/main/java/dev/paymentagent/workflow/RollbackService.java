package dev.paymentagent.workflow;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.json.Json;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.Sha256;
import dev.paymentagent.processing.CheckedRequest;
import dev.paymentagent.processing.IdempotencyService;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.processing.PaymentService;
import dev.paymentagent.processing.RefundRequest;
import dev.paymentagent.processing.SubmissionFactory;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.workflow.Rollback.Entry;
import dev.paymentagent.workflow.Rollback.Status;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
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
    private final IdempotencyService idempotency;

    RollbackService(
            Transactions transactions,
            WorkflowRepository workflows,
            WorkflowStateMachine stateMachine,
            StepPayments payments,
            SubmissionFactory submissions,
            PaymentService paymentService,
            IdempotencyService idempotency) {
        this.transactions = transactions;
        this.workflows = workflows;
        this.stateMachine = stateMachine;
        this.payments = payments;
        this.submissions = submissions;
        this.paymentService = paymentService;
        this.idempotency = idempotency;
    }

    /** Whether the workflow is no longer as the state token says. Without a token, this is false. */
    boolean differsFrom(Workflow workflow, @Nullable String shown) {
        return shown != null
                && !shown.equals(tokenOf(
                        workflow,
                        workflow.steps().all().stream()
                                .flatMap(step -> payments.runOf(step).flatMap(payments::paymentOf).stream())
                                .toList()));
    }

    /** Changes whenever a rollback would refund anything else, or a retry would run other steps. */
    static String tokenOf(Workflow workflow, List<Payment> paymentsOfSteps) {
        return Sha256.shortOf(Json.write(List.of(
                workflow.steps().all().stream().map(Step::status).toList(),
                paymentsOfSteps.stream()
                        .map(payment -> List.of(
                                payment.id(),
                                payment.status(),
                                payment.summary().refundable().toString()))
                        .toList())));
    }

    /** The workflow is marked in the commit of its first refund, and can then no longer be retried. If every refund is refused, it stays as it was. */
    Rollback rollBack(Caller caller, Workflow workflow) {
        List<Entry> entries = eachCharge(workflow, (step, charge) -> refund(caller, workflow, step, charge));
        if (entries.stream().noneMatch(entry -> entry.status() == Status.FAILED)) {
            transactions.run(() -> mark(workflow));
        }
        return new Rollback(workflows.get(workflow.id()), entries);
    }

    /** How far the rollback has got. Nothing is sent. */
    Rollback progressOf(Workflow workflow) {
        return new Rollback(workflow, eachCharge(workflow, (step, charge) -> progressOf(workflow, step, charge)));
    }

    /** Returns false if the workflow has been retried meanwhile. */
    private boolean mark(Workflow workflow) {
        boolean stopped = !workflows.lock(workflow.id()).mayStartSteps();
        if (stopped) {
            workflows.noteRollback(workflow.id());
        }
        return stopped;
    }

    private static List<Step> dependantsFirst(Workflow workflow) {
        List<Step> steps = new ArrayList<>(workflow.steps().inOrder());
        Collections.reverse(steps);
        return steps;
    }

    private List<Entry> eachCharge(Workflow workflow, BiFunction<Step, Payment, Entry> ofPaid) {
        List<Entry> entries = new ArrayList<>();
        for (Step step : dependantsFirst(workflow)) {
            payments.runOf(step)
                    .flatMap(payments::paymentOf)
                    .filter(payment -> payment.terms().kind() == PaymentKind.CHARGE)
                    .filter(charge -> charge.status() == PaymentStatus.SUCCEEDED
                            || !charge.status().isFinal())
                    .ifPresent(charge -> entries.add(
                            charge.status() == PaymentStatus.SUCCEEDED
                                    ? ofPaid.apply(step, charge)
                                    : new Entry(step, charge, Status.UNSETTLED, null)));
        }
        return entries;
    }

    private Entry progressOf(Workflow workflow, Step step, Payment charge) {
        PaymentResult last = IntStream.iterate(1, attempt -> attempt + 1)
                .mapToObj(attempt -> idempotency.currentResult(workflow.refundKeyHash(step, attempt)))
                .takeWhile(Optional::isPresent)
                .map(Optional::get)
                .reduce((earlier, later) -> later)
                .orElse(null);
        if (refundable(charge).minorUnits() == 0) {
            return new Entry(
                    step, charge, statusWhenNothingIsLeft(charge, last != null && last.charged() == Charged.YES), last);
        }
        return new Entry(step, charge, last == null || last.isFinal() ? Status.FAILED : Status.UNSETTLED, last);
    }

    /**
     * Refunds what is left of the charge. Attempts have numbered keys, and a key stays with its refund. So the loop first
     * replays the attempts of earlier rollbacks, and sends a new refund only if they have all ended.
     */
    private Entry refund(Caller caller, Workflow workflow, Step step, Payment charge) {

        CheckedRequest remainder = submissions.check(caller, charge.id(), RefundRequest.ALL);
        PaymentResult succeeded = null;
        for (int attempt = 1; ; attempt++) {
            String keyHash = workflow.refundKeyHash(step, attempt);
            if (!payments.isKeyInUse(keyHash) && refundable(charge).minorUnits() == 0) {
                return new Entry(step, charge, statusWhenNothingIsLeft(charge, succeeded != null), succeeded);
            }
            PaymentResult refund = paymentService.submit(remainder
                    .submission(Entrance.WORKFLOW, keyHash, workflow.id(), null)
                    .onlyIf(runId -> mark(workflow)));
            if (!refund.replayed()) {
                transactions.run(() -> stateMachine.recordRefund(workflows.lock(workflow.id()), step, refund.runId()));
            }
            boolean endedEarlier = refund.isFinal() && refund.replayed();
            if (refund.charged() == Charged.YES) {
                succeeded = refund;
            } else if (refundable(charge).minorUnits() == 0 && refund.isFinal()) {
                // It has just turned out to be refunded elsewhere.
                return new Entry(step, charge, statusWhenNothingIsLeft(charge, succeeded != null), succeeded);
            } else if (!endedEarlier && !withdrawIfTooLarge(workflow, refund, charge)) {
                return new Entry(step, charge, refund.isFinal() ? Status.FAILED : Status.UNSETTLED, refund);
            }
        }
    }

    /** A pending refund may still fail, whoever asked for it, and an open dispute may be won. */
    private Status statusWhenNothingIsLeft(Payment charge, boolean refundedByRollback) {
        Payment current = payments.reload(charge);
        if (current.refunds().pending().minorUnits() > 0
                || current.dispute()
                        .filter(dispute ->
                                dispute.status().isOpen() && dispute.status().withdrawsMoney())
                        .isPresent()) {
            return Status.UNSETTLED;
        }
        return refundedByRollback ? Status.REFUNDED : Status.NOTHING_LEFT;
    }

    /** If other refunds were paid while ours waited for approval, ours may now be too large to be approved. */
    private boolean withdrawIfTooLarge(Workflow workflow, PaymentResult refund, Payment charge) {
        return refund instanceof PaymentResult.AboutPayment held
                && held.payment().status() == PaymentStatus.AWAITING_APPROVAL
                && held.payment().terms().money().exceeds(refundable(charge).amount())
                && payments.withdraw(workflow.caller(), held.runId());
    }

    private Money refundable(Payment charge) {
        return payments.reload(charge).summary().refundable();
    }
}
