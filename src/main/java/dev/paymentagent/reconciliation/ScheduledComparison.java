package dev.paymentagent.reconciliation;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.payment.ProviderReadException;
import dev.paymentagent.processing.PaymentTool;
import dev.paymentagent.webhook.EventPublisher;
import dev.paymentagent.worker.Due;
import dev.paymentagent.worker.WorkQueue;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;

/** Compares the books at regular times, and keeps the last result for operators. */
@Service
public class ScheduledComparison implements WorkQueue {

    private static final Logger log = LoggerFactory.getLogger(ScheduledComparison.class);

    private static final int MOST_LISTED = 100;
    /** This is also how long a new installation waits for its first comparison. */
    private static final Duration RETRY_AFTER = Duration.ofMinutes(10);

    /**
     * @param unrepaired how many differences are left for a person
     * @param differences at most 100, with the unrepaired first
     */
    record Comparison(
            Instant from,
            Instant to,
            Instant finishedAt,
            int theirs,
            int foreign,
            int ours,
            boolean disputesChecked,
            long unrepaired,
            long repaired,
            List<BooksReport.Discrepancy> differences) {}

    /** @param failedAt set if a later comparison than {@code last} could not read the provider */
    record State(@Nullable Comparison last, @Nullable Instant failedAt) {}

    private final BooksComparison comparison;
    private final PaymentTool paymentTool;
    private final JobRepository jobs;
    private final EventPublisher publisher;
    private final Transactions transactions;
    private final ReconciliationSettings settings;
    private final Clock clock;

    ScheduledComparison(
            BooksComparison comparison,
            PaymentTool paymentTool,
            JobRepository jobs,
            EventPublisher publisher,
            Transactions transactions,
            ReconciliationSettings settings,
            Clock clock) {
        this.comparison = comparison;
        this.paymentTool = paymentTool;
        this.jobs = jobs;
        this.publisher = publisher;
        this.transactions = transactions;
        this.settings = settings;
        this.clock = clock;
    }

    public Due due() {
        return job().due();
    }

    @Override
    public Optional<Runnable> claimNext() {
        return paymentTool.isOpen() ? Optional.empty() : jobs.claim(job()).map(claim -> () -> compare(claim));
    }

    public void requestRun() {
        jobs.requestRun(job());
    }

    State state() {
        return jobs.state(job(), State.class).orElse(new State(null, null));
    }

    Optional<Instant> dueAt() {
        return jobs.dueAt(job());
    }

    private void compare(JobRepository.Claim claim) {
        Instant to = clock.instant().plusSeconds(1);
        Instant from = to.minus(settings.lookBack());
        BooksReport report;
        try {
            report = comparison.compare(from, to, BooksComparison.Mode.FOLLOW_UP);
        } catch (ProviderReadException unread) {
            log.warn("The books could not be compared: {}", unread.answer().code());
            jobs.finish(claim, retryAfter(), new State(state().last(), clock.instant()));
            return;
        }
        long unrepaired = report.unrepaired();
        Comparison result = new Comparison(
                from,
                to,
                clock.instant(),
                report.theirs(),
                report.foreign(),
                report.ours(),
                report.disputesChecked(),
                unrepaired,
                report.differences().size() - unrepaired,
                report.differences().stream()
                        .sorted(Comparator.comparing(BooksReport.Discrepancy::repaired))
                        .limit(MOST_LISTED)
                        .toList());
        transactions.run(() -> {
            jobs.finish(claim, settings.compareEvery(), new State(result, null));
            if (unrepaired > 0) {
                log.error(
                        "The ledger and the provider's books have {} differences. GET /reconciliation lists them",
                        unrepaired);
                publisher.publish(
                        EventPublisher.Topic.BOOKS_DIFFER, Map.of("differences", unrepaired, "from", from, "to", to));
            }
        });
    }

    private Duration retryAfter() {
        return Collections.min(List.of(RETRY_AFTER, settings.compareEvery()));
    }

    private JobRepository.Job job() {
        return new JobRepository.Job("comparison", retryAfter(), settings.compareEvery(), Duration.ofHours(2));
    }
}
