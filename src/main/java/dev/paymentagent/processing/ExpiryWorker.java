package dev.paymentagent.processing;

import dev.paymentagent.circuit.CircuitState;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.document.DocumentRepository;
import dev.paymentagent.ledger.LedgerSettings;
import dev.paymentagent.ledger.ScheduleLedger;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.run.RunSettings;
import dev.paymentagent.worker.Due;
import java.time.Clock;
import java.util.List;
import org.springframework.stereotype.Component;

/** Reminds approvers, expires what has waited too long, and deletes the text and the documents of old runs. Payments and their keys are kept. */
@Component
public class ExpiryWorker {

    private static final int BATCH = 200;

    private final ApprovalService approvals;
    private final PausedRunService pausedRuns;
    private final IdempotencyService idempotency;
    private final RunRepository runs;
    private final Transactions transactions;
    private final RunSettings settings;
    private final Clock clock;
    private final ScheduleLedger scheduled;
    private final PaymentTool paymentTool;
    private final LedgerSettings ledger;
    private final DocumentRepository documents;

    ExpiryWorker(
            ApprovalService approvals,
            PausedRunService pausedRuns,
            IdempotencyService idempotency,
            RunRepository runs,
            Transactions transactions,
            RunSettings settings,
            Clock clock,
            ScheduleLedger scheduled,
            PaymentTool paymentTool,
            LedgerSettings ledger,
            DocumentRepository documents) {
        this.approvals = approvals;
        this.pausedRuns = pausedRuns;
        this.idempotency = idempotency;
        this.runs = runs;
        this.transactions = transactions;
        this.settings = settings;
        this.clock = clock;
        this.scheduled = scheduled;
        this.paymentTool = paymentTool;
        this.ledger = ledger;
        this.documents = documents;
    }

    public Due due() {
        String held = " from payments where status = 'awaiting_approval' and status <> 'succeeded'";
        Due stored = Due.atFirstOf(
                "select min(claimed_until) from idempotency_keys where claimed_until is not null",
                "select min(case when reminded_at is null then expires_at - "
                        + ledger.reminderLead().toMillis() + " else expires_at end)" + held,
                "select min(send_by) from payments where due_at is not null",
                "select min(expires_at) from runs where expires_at is not null",
                "select min(expires_at) from documents where expires_at is not null",
                "select min(created_at) + " + settings.retention().toMillis() + " from runs where "
                        + RunRepository.FINISHED_WITH_TEXT);
        return new Due(
                stored.query(),
                (first, now) ->
                        idempotency.hasAbandonedClaims() || stored.test().test(first, now));
    }

    public void runOnce() {
        idempotency.dropDeadClaims();
        approvals.expireOverdue(BATCH);
        approvals.remind(BATCH);
        scheduled.expireOverdue(clock.instant(), paymentTool.circuit().state() == CircuitState.CLOSED, BATCH);
        pausedRuns.expireOverdue(BATCH);
        List<String> old = runs.withTextBefore(clock.instant().minus(settings.retention()), BATCH);
        if (!old.isEmpty()) {
            transactions.run(() -> old.forEach(id -> {
                runs.forgetText(id);
                documents.expireOfRun(id, clock.instant());
            }));
        }
        // A document can be large, so each is deleted in a transaction of its own.
        documents
                .expired(clock.instant(), BATCH)
                .forEach(hash -> transactions.run(() -> documents.deleteIfExpired(hash, clock.instant())));
    }
}
