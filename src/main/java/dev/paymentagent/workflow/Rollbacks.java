package dev.paymentagent.workflow;

import dev.paymentagent.cashier.Intake;
import dev.paymentagent.cashier.Pauses;
import dev.paymentagent.cashier.Reply;
import dev.paymentagent.cashier.Runs;
import dev.paymentagent.ledger.Keys;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.Payments;
import dev.paymentagent.ledger.Run;
import dev.paymentagent.ledger.RunLog;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.run.Json;
import dev.paymentagent.settings.Caller;
import dev.paymentagent.store.Transactions;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Refunds what a workflow charged, dependants first. Each refund is an ordinary run with a key, so repeats are safe. */
@Service
public class Rollbacks {

    enum Status {
        REFUNDED,
        /** Refunds made some other way have left nothing. */
        NOTHING_LEFT,
        /** The charge or one of its refunds has no final status yet. */
        UNSETTLED,
        FAILED
    }

    record Result(
            String step,
            String paymentId,
            Status status,
            @Nullable Reply refund) {}

    private final WorkflowRows rows;
    private final StepRows steps;
    private final History history;
    private final WorkflowDocuments documents;
    private final Intake intake;
    private final Runs runs;
    private final Pauses pauses;
    private final RunLog runLog;
    private final Payments payments;
    private final Keys keys;
    private final Transactions transactions;
    private final Clock clock;

    Rollbacks(
            WorkflowRows rows,
            StepRows steps,
            History history,
            WorkflowDocuments documents,
            Intake intake,
            Runs runs,
            Pauses pauses,
            RunLog runLog,
            Payments payments,
            Keys keys,
            Transactions transactions,
            Clock clock) {
        this.rows = rows;
        this.steps = steps;
        this.history = history;
        this.documents = documents;
        this.intake = intake;
        this.runs = runs;
        this.pauses = pauses;
        this.runLog = runLog;
        this.payments = payments;
        this.keys = keys;
        this.transactions = transactions;
        this.clock = clock;
    }

    /** Returns the workflow's document, with a result for each charge that was or may be paid. */
    public Map<String, @Nullable Object> rollBack(Caller caller, Workflow workflow) {
        List<Step> dependantsFirst = new ArrayList<>(new Graph(steps.of(workflow.id())).inOrder());
        Collections.reverse(dependantsFirst);
        List<Result> results = new ArrayList<>();
        for (Step step : dependantsFirst) {
            Optional.ofNullable(step.runId())
                    .flatMap(runLog::find)
                    .map(Run::paymentId)
                    .map(payments::get)
                    .filter(payment -> payment.terms().kind() == PaymentKind.CHARGE)
                    .filter(charge -> charge.status() == PaymentStatus.SUCCEEDED
                            || !charge.status().isFinal())
                    .ifPresent(charge -> results.add(undo(caller, workflow, step, charge)));
        }
        return documents.ofRollback(rows.get(workflow.id()), results);
    }

    private Result undo(Caller caller, Workflow workflow, Step step, Payment charge) {
        if (charge.status() != PaymentStatus.SUCCEEDED) {
            return new Result(step.id(), charge.id(), Status.UNSETTLED, null);
        }
        Intake.Parsed whatIsLeft = intake.refund(caller, charge.id(), Json.MAPPER.createObjectNode());
        Reply succeeded = null;
        // A refund that has ended keeps its key, so the next try takes the next one.
        for (int attempt = 1; ; attempt++) {
            String keyHash = workflow.keyHash(step, "refund " + attempt);
            boolean sentBefore = keys.find(keyHash, clock.instant()).isPresent();
            if (!sentBefore && refundable(charge).minorUnits() == 0) {
                return whenNothingIsRefundable(step, charge, succeeded);
            }
            Reply refund = runs.submit(whatIsLeft.submission("workflow", keyHash, workflow.id(), null));
            if (!refund.repeated()) {
                record(workflow, step.as(step.status(), refund.runId(), null));
            }
            if (refund.charged() == Charged.YES) {
                succeeded = refund;
            } else if (!withdrawIfTooLarge(caller, refund, charge) && !(refund.isFinal() && refund.repeated())) {
                return new Result(step.id(), charge.id(), refund.isFinal() ? Status.FAILED : Status.UNSETTLED, refund);
            }
        }
    }

    /** A refund that is pending may yet fail, whoever asked for it. */
    private Result whenNothingIsRefundable(Step step, Payment charge, @Nullable Reply ourRefund) {
        Payment now = payments.get(charge.id());
        if (!now.refunded().minus(now.refundPending()).equals(now.terms().money())) {
            return new Result(step.id(), charge.id(), Status.UNSETTLED, ourRefund);
        }
        return new Result(step.id(), charge.id(), ourRefund == null ? Status.NOTHING_LEFT : Status.REFUNDED, ourRefund);
    }

    /** Other refunds may have overtaken ours while it waited for approval. It could then never be approved. */
    private boolean withdrawIfTooLarge(Caller caller, Reply refund, Payment charge) {
        Payment held = refund.payment();
        if (held == null
                || held.status() != PaymentStatus.AWAITING_APPROVAL
                || !held.terms().money().exceeds(refundable(charge).amount())) {
            return false;
        }
        return pauses.cancel(caller.name(), runLog.find(held.terms().runId()).orElseThrow())
                        .code()
                == null;
    }

    private Money refundable(Payment charge) {
        return payments.get(charge.id()).summary().refundable();
    }

    private void record(Workflow workflow, Step withRefundRun) {
        transactions.run(() -> {
            rows.lock(workflow.id());
            history.addAbout(workflow.id(), "refund_requested", withRefundRun);
        });
    }
}
