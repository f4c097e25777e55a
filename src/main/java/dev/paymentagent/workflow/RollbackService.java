package dev.paymentagent.workflow;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.ledger.IdempotencyKeyRepository;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.processing.PaymentService;
import dev.paymentagent.processing.RequestParser;
import dev.paymentagent.processing.approval.PausedRunService;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.support.Json;
import dev.paymentagent.support.database.Transactions;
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
public class RollbackService {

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
            @Nullable PaymentResult refund) {}

    private final WorkflowRepository rows;
    private final StepRepository steps;
    private final WorkflowEventRepository history;
    private final WorkflowDocuments documents;
    private final RequestParser parser;
    private final PaymentService paymentService;
    private final PausedRunService pausedRuns;
    private final RunRepository runs;
    private final PaymentRepository payments;
    private final IdempotencyKeyRepository keys;
    private final Transactions transactions;
    private final Clock clock;

    RollbackService(
            WorkflowRepository rows,
            StepRepository steps,
            WorkflowEventRepository history,
            WorkflowDocuments documents,
            RequestParser parser,
            PaymentService paymentService,
            PausedRunService pausedRuns,
            RunRepository runs,
            PaymentRepository payments,
            IdempotencyKeyRepository keys,
            Transactions transactions,
            Clock clock) {
        this.rows = rows;
        this.steps = steps;
        this.history = history;
        this.documents = documents;
        this.parser = parser;
        this.paymentService = paymentService;
        this.pausedRuns = pausedRuns;
        this.runs = runs;
        this.payments = payments;
        this.keys = keys;
        this.transactions = transactions;
        this.clock = clock;
    }

    /** Returns the workflow's document, with a result for each charge that was or may be paid. */
    public Map<String, @Nullable Object> rollBack(Caller caller, Workflow workflow) {
        List<Step> dependantsFirst = new ArrayList<>(new StepGraph(steps.of(workflow.id())).inOrder());
        Collections.reverse(dependantsFirst);
        List<Result> results = new ArrayList<>();
        for (Step step : dependantsFirst) {
            Optional.ofNullable(step.runId())
                    .flatMap(runs::find)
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
        RequestParser.Parsed whatIsLeft = parser.refund(caller, charge.id(), Json.MAPPER.createObjectNode());
        PaymentResult succeeded = null;
        // A refund that has ended keeps its key, so the next try takes the next one.
        for (int attempt = 1; ; attempt++) {
            String keyHash = workflow.keyHash(step, "refund " + attempt);
            boolean sentBefore = keys.find(keyHash, clock.instant()).isPresent();
            if (!sentBefore && refundable(charge).minorUnits() == 0) {
                return whenNothingIsRefundable(step, charge, succeeded);
            }
            PaymentResult refund =
                    paymentService.submit(whatIsLeft.submission(Entrance.WORKFLOW, keyHash, workflow.id(), null));
            if (!refund.replayed()) {
                record(workflow, step.as(step.status(), refund.runId(), null));
            }
            if (refund.charged() == Charged.YES) {
                succeeded = refund;
            } else if (!withdrawIfTooLarge(caller, refund, charge) && !(refund.isFinal() && refund.replayed())) {
                return new Result(step.id(), charge.id(), refund.isFinal() ? Status.FAILED : Status.UNSETTLED, refund);
            }
        }
    }

    /** A refund that is pending may yet fail, whoever asked for it. */
    private Result whenNothingIsRefundable(Step step, Payment charge, @Nullable PaymentResult ourRefund) {
        Payment now = payments.get(charge.id());
        if (!now.refunded().minus(now.refundPending()).equals(now.terms().money())) {
            return new Result(step.id(), charge.id(), Status.UNSETTLED, ourRefund);
        }
        return new Result(step.id(), charge.id(), ourRefund == null ? Status.NOTHING_LEFT : Status.REFUNDED, ourRefund);
    }

    /** Other refunds may have overtaken ours while it waited for approval. It could then never be approved. */
    private boolean withdrawIfTooLarge(Caller caller, PaymentResult refund, Payment charge) {
        Payment held = refund.payment();
        if (held == null
                || held.status() != PaymentStatus.AWAITING_APPROVAL
                || !held.terms().money().exceeds(refundable(charge).amount())) {
            return false;
        }
        return pausedRuns
                        .cancel(caller.name(), runs.find(held.terms().runId()).orElseThrow())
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
