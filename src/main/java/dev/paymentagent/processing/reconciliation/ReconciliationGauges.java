package dev.paymentagent.processing.reconciliation;

import dev.paymentagent.ledger.PaymentRepository;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Gauges for pending and flagged payments. A worker reads the database for them, so that a scrape never waits for it. */
@Component
public class ReconciliationGauges {

    private final PaymentRepository payments;
    private final Clock clock;
    private volatile @Nullable Instant oldestPending;
    private volatile long flagged;

    ReconciliationGauges(MeterRegistry meters, PaymentRepository payments, Reconciler reconciler, Clock clock) {
        this.payments = payments;
        this.clock = clock;
        Gauge.builder("payments.flagged", () -> flagged).register(meters);
        Gauge.builder("payments.pending.oldest.age.seconds", this::oldestPendingSeconds)
                .register(meters);
        Gauge.builder(
                        "payments.reconciler.heartbeat.timestamp.seconds",
                        () -> reconciler.heartbeat().getEpochSecond())
                .register(meters);
    }

    public void runOnce() {
        oldestPending = payments.oldestPendingSince().orElse(null);
        flagged = payments.countFlagged();
    }

    private long oldestPendingSeconds() {
        Instant since = oldestPending;
        return since == null
                ? 0
                : Math.max(0, Duration.between(since, clock.instant()).toSeconds());
    }
}
