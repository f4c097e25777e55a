package dev.paymentagent.reconciliation;

import dev.paymentagent.ledger.Dispute;
import dev.paymentagent.ledger.ImportLedger;
import dev.paymentagent.payment.ProviderDispute;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.payment.ProviderReadException;
import dev.paymentagent.processing.PaymentTool;
import dev.paymentagent.worker.Due;
import dev.paymentagent.worker.WorkQueue;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;

/** Lists the provider's newest refunds and disputes, so that a lost webhook only delays the news. */
@Service
public class ProviderSweep implements WorkQueue {

    private static final Logger log = LoggerFactory.getLogger(ProviderSweep.class);

    /** Each sweep reaches this far into the one before it and into the future, since the provider has its own clock. */
    private static final Duration OVERLAP = Duration.ofMinutes(10);

    record Progress(Instant sweptUntil) {}

    private final PaymentTool paymentTool;
    private final ImportLedger imports;
    private final ChargeFollower follower;
    private final JobRepository jobs;
    private final ReconciliationSettings settings;
    private final Clock clock;

    ProviderSweep(
            PaymentTool paymentTool,
            ImportLedger imports,
            ChargeFollower follower,
            JobRepository jobs,
            ReconciliationSettings settings,
            Clock clock) {
        this.paymentTool = paymentTool;
        this.imports = imports;
        this.follower = follower;
        this.jobs = jobs;
        this.settings = settings;
        this.clock = clock;
    }

    public Due due() {
        return job().due();
    }

    @Override
    public Optional<Runnable> claimNext() {
        return paymentTool.isOpen() ? Optional.empty() : jobs.claim(job()).map(claim -> () -> sweep(claim));
    }

    public void requestRun() {
        jobs.requestRun(job());
    }

    private void sweep(JobRepository.Claim claim) {
        Instant now = clock.instant();
        Instant from = jobs.state(job(), Progress.class)
                .map(last -> last.sweptUntil().minus(OVERLAP))
                .orElse(now.minus(settings.lookBack()));
        try {
            Stream.concat(
                            paymentTool.refunds(from, now.plus(OVERLAP)).stream()
                                    .filter(imports::isNews)
                                    .map(ProviderEntry::chargeProviderId),
                            paymentTool.disputes(from, now.plus(OVERLAP)).orElse(List.of()).stream()
                                    .filter(this::isNews)
                                    .map(ProviderDispute::chargeProviderId))
                    .filter(Objects::nonNull)
                    .distinct()
                    .forEach(follower::requestFollowUp);
            jobs.finish(claim, settings.sweepEvery(), new Progress(now));
        } catch (ProviderReadException unread) {
            log.warn(
                    "The provider's refunds and disputes could not be listed: {}",
                    unread.answer().code());
            jobs.finish(claim, settings.sweepEvery(), null);
        }
    }

    private boolean isNews(ProviderDispute dispute) {
        return follower.chargeWith(dispute.chargeProviderId())
                .filter(charge -> !charge.disputes().contains(Dispute.of(dispute)))
                .isPresent();
    }

    private JobRepository.Job job() {
        return new JobRepository.Job("sweep", settings.sweepEvery(), settings.sweepEvery(), Duration.ofMinutes(10));
    }
}
