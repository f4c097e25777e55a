package dev.paymentagent.reconciliation;

import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.RestoreHold;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Gauges for unsettled payments and for the books. A worker reads the database for them, so that a scrape never waits for it. */
@Component
public class ReconciliationGauges {

    private final PaymentRepository payments;
    private final Clock clock;
    private final ScheduledComparison comparisons;
    private final RestoreHold hold;
    private volatile PaymentRepository.Unsettled counts = new PaymentRepository.Unsettled(null, 0, 0);

    private volatile boolean held;
    private volatile ScheduledComparison.State books = new ScheduledComparison.State(null, null);

    ReconciliationGauges(
            MeterRegistry meters,
            PaymentRepository payments,
            Reconciler reconciler,
            Clock clock,
            ScheduledComparison comparisons,
            RestoreHold hold) {
        this.payments = payments;
        this.clock = clock;
        Gauge.builder("payments.flagged", () -> counts.flagged()).register(meters);
        Gauge.builder("payments.restore.held", () -> held ? 1 : 0).register(meters);
        Gauge.builder("payments.scheduled", () -> counts.scheduled()).register(meters);
        Gauge.builder(
                        "payments.books.differences",
                        () -> Optional.ofNullable(books.last())
                                .map(ScheduledComparison.Comparison::unrepaired)
                                .orElse(0L))
                .register(meters);
        Gauge.builder("payments.books.comparison.failing", () -> books.failedAt() == null ? 0 : 1)
                .register(meters);
        Gauge.builder("payments.pending.oldest.age.seconds", this::oldestPendingSeconds)
                .register(meters);
        Gauge.builder(
                        "payments.reconciler.heartbeat.timestamp.seconds",
                        () -> reconciler.heartbeat().getEpochSecond())
                .register(meters);
        this.comparisons = comparisons;
        this.hold = hold;
    }

    public void runOnce() {
        counts = payments.unsettled();
        books = comparisons.state();
        held = hold.stopsPayments();
    }

    private long oldestPendingSeconds() {
        Instant since = counts.oldestPending();
        return since == null
                ? 0
                : Math.max(0, Duration.between(since, clock.instant()).toSeconds());
    }
}
