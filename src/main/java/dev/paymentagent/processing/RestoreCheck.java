package dev.paymentagent.processing;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.ledger.InstallationRepository;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.ProviderTags;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.payment.ProviderReadException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;

/**
 * Asks the provider, after each start, whether it has payments of this installation that the ledger lacks. If it has, the
 * database is an older copy, whatever that copy says about itself.
 */
@Service
public class RestoreCheck {

    private static final Logger log = LoggerFactory.getLogger(RestoreCheck.class);

    /** The provider has its own clock. */
    private static final Duration CLOCK_SLACK = Duration.ofMinutes(3);

    /** A long period is read in this many parts, so that its entries fit in memory. */
    private static final int MOST_SLICES = 48;

    private static final Duration SHORTEST_SLICE = Duration.ofHours(1);
    private static final Duration RETRY_AFTER = Duration.ofSeconds(1);

    private final PaymentTool paymentTool;
    private final PaymentRepository payments;
    private final ProviderTags tags;
    private final InstallationRepository installation;
    private final RestoreHold hold;
    private final Clock clock;

    private final ReentrantLock asking = new ReentrantLock();
    private Instant nextTry = Instant.MIN;

    RestoreCheck(
            PaymentTool paymentTool,
            PaymentRepository payments,
            ProviderTags tags,
            InstallationRepository installation,
            RestoreHold hold,
            Clock clock) {
        this.paymentTool = paymentTool;
        this.payments = payments;
        this.tags = tags;
        this.installation = installation;
        this.hold = hold;
        this.clock = clock;
    }

    /**
     * Why no payment may be sent now, if none may. If the provider has not been asked yet, this asks it.
     *
     * @param duringHold the code to give while a restore's hold is on
     */
    public Optional<ErrorDetail> objection(ErrorCode duringHold) {
        ensureChecked();
        if (hold.isOn()) {
            return Optional.of(ErrorDetail.of(duringHold, RestoreHold.REASON));
        }
        if (hold.checked()) {
            return Optional.empty();
        }
        return Optional.of(
                paymentTool.isOpen()
                        ? ErrorDetail.circuitOpen(paymentTool.circuit())
                        : ErrorDetail.of(ErrorCode.RESTORING, RestoreHold.UNCHECKED));
    }

    /** While the ledger may lack a payment, this is the reply to a request whose key may have made it. */
    Optional<PaymentResult> unknownResult() {
        return objection(ErrorCode.RESTORING)
                .map(error -> new PaymentResult.RequestProblem(error, Charged.UNKNOWN, false));
    }

    /** Does nothing while another thread is asking. */
    public void ensureChecked() {
        if (!hold.checked() && asking.tryLock()) {
            try {
                check();
            } finally {
                asking.unlock();
            }
        }
    }

    /**
     * What the provider has recorded since the ledger was last known to be complete, oldest first. Each list is read when it
     * is asked for, and throws a {@link ProviderReadException} if it cannot be.
     */
    public List<Supplier<List<ProviderEntry>>> recentEntries() {
        Instant to = clock.instant().plus(CLOCK_SLACK);
        // A charge is listed under the time when it was prepared, which may be long before it was paid.
        Instant from = Collections.min(List.of(
                        installation.completeUntil(),
                        payments.oldestUnsentSince().orElse(to),
                        clock.instant()))
                .minus(CLOCK_SLACK);
        Duration slice = Collections.max(
                List.of(SHORTEST_SLICE, Duration.between(from, to).dividedBy(MOST_SLICES)));
        return Stream.iterate(from, to::isAfter, start -> start.plus(slice))
                .<Supplier<List<ProviderEntry>>>map(start -> () -> paymentTool.entries(start, start.plus(slice)))
                .toList();
    }

    private void check() {
        if (hold.checked() || paymentTool.isOpen() || clock.instant().isBefore(nextTry)) {
            return;
        }
        try {
            if (!hold.isOn()
                    && recentEntries().stream()
                            .anyMatch(entries -> entries.get().stream().anyMatch(this::isLost))) {
                log.warn(
                        "The provider has payments that the ledger lacks. {} Follow the steps in docs/on-call.md.",
                        RestoreHold.REASON);
                hold.begin(clock.instant());
            }
            // Another replica may have begun the hold meanwhile, and have imported what was lost.
            hold.since();
            hold.markChecked();
        } catch (ProviderReadException unread) {
            if (nextTry.equals(Instant.MIN)) {
                log.warn(
                        "No payment is sent until the provider can be asked whether the ledger is complete: {}",
                        unread.answer().code());
            }
            nextTry = clock.instant().plus(RETRY_AFTER);
        }
    }

    /** A row is committed before the provider hears of it, and is marked as sent before money moves. So a crash loses neither. */
    private boolean isLost(ProviderEntry entry) {
        return tags.madeHere(entry)
                && payments.find(requireNonNull(entry.paymentId()))
                        .map(row -> entry.movesMoney()
                                && (row.tracking().sentAt() == null
                                        || (row.providerId() != null
                                                && !row.providerId().equals(entry.providerId()))))
                        .orElse(true);
    }
}
