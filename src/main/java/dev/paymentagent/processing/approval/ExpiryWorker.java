package dev.paymentagent.processing.approval;

import dev.paymentagent.caller.PaymentSettings;
import dev.paymentagent.ledger.IdempotencyKeyRepository;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.processing.IdempotencyService;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.support.database.Transactions;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Component;

/** Expires what has waited too long, and forgets run text that is past retention. Payments and keys are kept. */
@Component
public class ExpiryWorker {

    private static final int BATCH = 200;

    private final PaymentRepository payments;
    private final RunRepository runs;
    private final IdempotencyKeyRepository keys;
    private final IdempotencyService idempotency;
    private final ApprovalService approvals;
    private final PausedRunService pausedRuns;
    private final Transactions transactions;
    private final PaymentSettings settings;
    private final Clock clock;

    ExpiryWorker(
            PaymentRepository payments,
            RunRepository runs,
            IdempotencyKeyRepository keys,
            IdempotencyService idempotency,
            ApprovalService approvals,
            PausedRunService pausedRuns,
            Transactions transactions,
            PaymentSettings settings,
            Clock clock) {
        this.payments = payments;
        this.runs = runs;
        this.keys = keys;
        this.idempotency = idempotency;
        this.approvals = approvals;
        this.pausedRuns = pausedRuns;
        this.transactions = transactions;
        this.settings = settings;
        this.clock = clock;
    }

    public void runOnce() {
        idempotency.releaseAbandoned();
        Instant now = clock.instant();
        payments.heldPast(now, BATCH).forEach(approvals::expireIfDue);
        runs.pausedPast(now, BATCH).forEach(pausedRuns::expireIfDue);
        List<String> old = runs.withTextBefore(now.minus(settings.retention()), BATCH);
        transactions.run(() -> {
            old.forEach(runs::forgetText);
            keys.dropClaimsEndingBefore(now.toEpochMilli());
        });
    }
}
