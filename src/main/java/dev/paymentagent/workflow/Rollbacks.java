package dev.paymentagent.workflow;

import dev.paymentagent.cashier.Intake;
import dev.paymentagent.cashier.Reply;
import dev.paymentagent.cashier.Runs;
import dev.paymentagent.ledger.Keys;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.Payments;
import dev.paymentagent.ledger.Run;
import dev.paymentagent.ledger.RunLog;
import dev.paymentagent.payment.Charged;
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
        /** The charge or its refund has no final status yet. */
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
        // A refund that was declined, rejected or settled as failed keeps its key, so the next try takes the next one.
        for (int attempt = 1; ; attempt++) {
            String keyHash = workflow.keyHash(step, "refund " + attempt);
            if (charge.refunded().equals(charge.terms().money())
                    && keys.find(keyHash, clock.instant()).isEmpty()) {
                return new Result(step.id(), charge.id(), Status.NOTHING_LEFT, null);
            }
            Reply refund = runs.submit(whatIsLeft.submission("workflow", keyHash, workflow.id(), null));
            Status status = refund.charged() == Charged.YES
                    ? Status.REFUNDED
                    : refund.isFinal() ? Status.FAILED : Status.UNSETTLED;
            if (!refund.repeated()) {
                record(workflow, step.as(step.status(), refund.runId(), null));
            }
            if (status != Status.FAILED || !refund.repeated()) {
                return new Result(step.id(), charge.id(), status, refund);
            }
        }
    }

    private void record(Workflow workflow, Step withRefundRun) {
        transactions.run(() -> {
            rows.lock(workflow.id());
            history.addAbout(workflow.id(), "refund_requested", withRefundRun);
        });
    }
}
