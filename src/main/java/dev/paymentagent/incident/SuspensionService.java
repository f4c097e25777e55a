package dev.paymentagent.incident;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.caller.CallerService;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.ledger.ApprovalLedger;
import dev.paymentagent.ledger.AuthorityCheck;
import dev.paymentagent.ledger.BankPaymentRepository;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.ScheduleLedger;
import dev.paymentagent.ledger.UnpaidCause;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.processing.RunStore;
import dev.paymentagent.run.RunOutcome;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.workflow.OpenWorkflows;
import java.time.Clock;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.stereotype.Service;

/** Stops a caller together with the work that it has left waiting, since that may have been ordered with a stolen key. */
@Service
public class SuspensionService {

    private static final int BATCH = 100;

    /** What now needs approval. */
    public record Held(int scheduledPayments, int waitingSteps) {}

    /** What was ended. The payments include those of workflows. */
    record Rejected(int payments, int workflows, int pausedRuns) {}

    private final CallerService callers;
    private final AuthorityCheck authority;
    private final ScheduleLedger scheduled;
    private final OpenWorkflows workflows;
    private final PaymentRepository payments;
    private final ApprovalLedger approvalLedger;
    private final RunRepository runs;
    private final RunStore runStore;
    private final Transactions transactions;
    private final Clock clock;
    private final BankPaymentRepository bankPayments;

    SuspensionService(
            CallerService callers,
            AuthorityCheck authority,
            ScheduleLedger scheduled,
            OpenWorkflows workflows,
            PaymentRepository payments,
            ApprovalLedger approvalLedger,
            RunRepository runs,
            RunStore runStore,
            Transactions transactions,
            Clock clock,
            BankPaymentRepository bankPayments) {
        this.callers = callers;
        this.authority = authority;
        this.scheduled = scheduled;
        this.workflows = workflows;
        this.payments = payments;
        this.approvalLedger = approvalLedger;
        this.runs = runs;
        this.runStore = runStore;
        this.transactions = transactions;
        this.clock = clock;
        this.bankPayments = bankPayments;
    }

    /** The suspension is committed first, and already stops every payment. The waiting work follows in short transactions. */
    public Held suspend(Actor actor, String name) {
        callers.suspend(actor, name);
        return holdWaitingWork(name);
    }

    /** A crash or a request that was under way may have left some work out, so it is held again first. */
    public void reinstate(Actor actor, String name) {
        if (authority.isSuspended(name)) {
            holdWaitingWork(name);
        }
        callers.reinstate(actor, name);
        workflows.wakeAll(name);
    }

    Rejected rejectWaitingWork(Actor operator, String name) {
        Payment.Review review = new Payment.Review(operator.name(), operator.reason(), clock.instant());
        // Payments come first, so that each has the reason. A workflow may start another meanwhile, which its
        // cancellation withdraws.
        int rejected = rejectAll(() -> payments.withdrawable(name, PaymentStatus.SCHEDULED, BATCH), review)
                + rejectAll(() -> payments.withdrawable(name, PaymentStatus.AWAITING_APPROVAL, BATCH), review)
                + rejectAll(() -> bankPayments.queuedBy(name, BATCH), review);
        int paused = (int) runs.paused(name, Integer.MAX_VALUE).stream()
                .filter(id -> runStore.endPause(runs.find(id).orElseThrow(), RunOutcome.CANCELLED, operator.name()))
                .count();
        return new Rejected(rejected, workflows.cancelAll(operator.name(), name), paused);
    }

    private Held holdWaitingWork(String name) {
        int steps = workflows.requireApproval(name);
        return new Held(scheduled.holdAllOf(name, clock.instant()), steps);
    }

    private int rejectAll(Supplier<List<Payment>> next, Payment.Review review) {
        return transactions.inBatches(next, payment -> approvalLedger.cancel(payment, UnpaidCause.REJECTED, review));
    }
}
