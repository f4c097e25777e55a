package dev.paymentagent.cashier;

import dev.paymentagent.ledger.Keys;
import dev.paymentagent.ledger.Payments;
import dev.paymentagent.ledger.RunLog;
import dev.paymentagent.settings.PaymentSettings;
import dev.paymentagent.store.Transactions;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Component;

/** Expires what has waited too long, and forgets run text that is past retention. Payments and keys are kept. */
@Component
public class Housekeeping {

    private static final int BATCH = 200;

    private final Payments payments;
    private final RunLog runLog;
    private final Keys keys;
    private final Repeats repeats;
    private final Approvals approvals;
    private final Pauses pauses;
    private final Transactions transactions;
    private final PaymentSettings settings;
    private final Clock clock;

    Housekeeping(
            Payments payments,
            RunLog runLog,
            Keys keys,
            Repeats repeats,
            Approvals approvals,
            Pauses pauses,
            Transactions transactions,
            PaymentSettings settings,
            Clock clock) {
        this.payments = payments;
        this.runLog = runLog;
        this.keys = keys;
        this.repeats = repeats;
        this.approvals = approvals;
        this.pauses = pauses;
        this.transactions = transactions;
        this.settings = settings;
        this.clock = clock;
    }

    public void runOnce() {
        repeats.releaseAbandoned();
        Instant now = clock.instant();
        payments.heldPast(now, BATCH).forEach(approvals::expireIfDue);
        runLog.pausedPast(now, BATCH).forEach(pauses::expireIfDue);
        List<String> old = runLog.withTextBefore(now.minus(settings.retention()), BATCH);
        transactions.run(() -> {
            old.forEach(runLog::forgetText);
            keys.dropClaimsEndingBefore(now.toEpochMilli());
        });
    }
}
