package dev.paymentagent.processing.approval;

import dev.paymentagent.circuit.state.CircuitState;
import dev.paymentagent.ledger.ScheduleLedger;
import dev.paymentagent.processing.IdempotencyService;
import dev.paymentagent.processing.PaymentTool;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.run.RunSettings;
import dev.paymentagent.support.database.Transactions;
import java.time.Clock;
import java.util.List;
import org.springframework.stereotype.Component;

/** Reminds approvers, expires what has waited too long, and deletes the text of old runs. Payments and their keys are kept. */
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

    ExpiryWorker(
            ApprovalService approvals,
            PausedRunService pausedRuns,
            IdempotencyService idempotency,
            RunRepository runs,
            Transactions transactions,
            RunSettings settings,
            Clock clock,
            ScheduleLedger scheduled,
            PaymentTool paymentTool) {
        this.approvals = approvals;
        this.pausedRuns = pausedRuns;
        this.idempotency = idempotency;
        this.runs = runs;
        this.transactions = transactions;
        this.settings = settings;
        this.clock = clock;
        this.scheduled = scheduled;
        this.paymentTool = paymentTool;
    }

    public void runOnce() {
        idempotency.dropDeadClaims();
        approvals.expireOverdue(BATCH);
        approvals.remind(BATCH);
        scheduled.expireOverdue(clock.instant(), paymentTool.circuit().state() == CircuitState.CLOSED, BATCH);
        pausedRuns.expireOverdue(BATCH);
        List<String> old = runs.withTextBefore(clock.instant().minus(settings.retention()), BATCH);
        if (!old.isEmpty()) {
            transactions.run(() -> old.forEach(runs::forgetText));
        }
    }
}
