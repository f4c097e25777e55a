package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.RunEvent;
import dev.paymentagent.rules.RefusalException;
import dev.paymentagent.rules.Rule;
import dev.paymentagent.webhook.EventPublisher;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** Takes payments off the schedule: to be sent, to wait for a person, or to end unpaid. */
@Service
public class ScheduleLedger {

    private static final String SUSPENDED = "Its caller was suspended while it was scheduled.";
    private static final String SUSPENDED_WHILE_QUEUED = "Its caller was suspended while it was queued for the bank.";
    private static final String BEFORE_IMPORT =
            "It was ordered before a restore was recognised, so it may repeat an imported payment.";
    private static final String DUE_BEFORE_RESTORE =
            "It was due before the database was restored. It may have been refused since the backup, and then paid in another way.";
    private static final int HELD_AT_ONCE = 100;

    /** A queue that no replica has worked on for this long has stopped, as in an outage. */
    private static final Duration QUEUE_PAUSE = Duration.ofSeconds(30);

    private final Transactions transactions;
    private final Ledger ledger;
    private final PaymentRepository payments;
    private final PaymentUpdates updates;
    private final Reservations reservations;
    private final SpendingControls controls;
    private final PaymentHistory history;
    private final LedgerSettings settings;
    private final AuthorityCheck authority;
    private final InstallationRepository installation;
    private final BankPaymentRepository bankPayments;

    ScheduleLedger(
            Transactions transactions,
            Ledger ledger,
            PaymentRepository payments,
            PaymentUpdates updates,
            Reservations reservations,
            SpendingControls controls,
            PaymentHistory history,
            LedgerSettings settings,
            AuthorityCheck authority,
            InstallationRepository installation,
            BankPaymentRepository bankPayments) {
        this.transactions = transactions;
        this.ledger = ledger;
        this.payments = payments;
        this.updates = updates;
        this.reservations = reservations;
        this.controls = controls;
        this.history = history;
        this.settings = settings;
        this.authority = authority;
        this.installation = installation;
        this.bankPayments = bankPayments;
    }

    /**
     * Checks the caller's authority and its budgets again, and makes the payment pending. Returns nothing if the payment has
     * changed, has run out of time, is now forbidden, or now needs approval.
     */
    public Optional<Payment> release(Payment scheduled, Instant now) {
        Schedule times = requireNonNull(scheduled.schedule());
        if (times.ranOutAt(now) && (times.releasedAt() != null || times.ranOutAt(installation.queuedSince(now)))) {
            expire(scheduled);
            return Optional.empty();
        }
        try {
            return transactions.write(() -> holdOrRelease(scheduled, now));
        } catch (RefusalException refused) {
            controls.reportRefusal(scheduled.spentAt(now), refused.trips());
            fail(scheduled, refused);
            return Optional.empty();
        }
    }

    /** Queues one bank payment whose time has come. That needs no provider. Returns false if none is due. */
    public boolean releaseBankPayment(Instant now) {
        Optional<Payment> due = bankPayments.nextScheduled(now);
        due.ifPresent(scheduled -> release(scheduled, now));
        return due.isPresent();
    }

    /** Notes that payments are due and the provider is up. The time that they then wait for their turn does not expire them. */
    public void noteQueue(Instant now) {
        transactions.run(() -> installation.extendQueue(now, now.plus(QUEUE_PAUSE)));
    }

    public void expireOverdue(Instant now, boolean providerIsUp, int limit) {
        payments.scheduledPast(now, providerIsUp ? installation.queuedSince(now) : now, limit)
                .forEach(this::expire);
    }

    /** Makes each of a suspended caller's scheduled and queued payments wait for approval, and returns how many there were. */
    public int holdAllOf(String caller, Instant now) {
        return transactions.inBatches(
                        () -> payments.withStatus(caller, PaymentStatus.SCHEDULED, HELD_AT_ONCE),
                        scheduled -> hold(scheduled, SUSPENDED, 1, List.of(), now))
                + transactions.inBatches(
                        () -> bankPayments.queuedBy(caller, HELD_AT_ONCE),
                        queued -> hold(queued, SUSPENDED_WHILE_QUEUED, 1, List.of(), now));
    }

    /** For the payments that were accepted before a restore was recognised. They may repeat payments that the ledger then lacked. */
    public void holdAllOrderedAfter(Instant since, Instant now) {
        transactions.inBatches(
                () -> payments.scheduledAfter(since, HELD_AT_ONCE),
                scheduled -> hold(scheduled, BEFORE_IMPORT, 1, List.of(), now));
    }

    /**
     * For a restored database. A payment that was already due may have ended unpaid since the backup, and its caller been told so. The
     * provider need not have a record of that, so only a person can let it be sent.
     */
    public void holdAllDueBy(Instant restoredAt, Instant now) {
        transactions.inBatches(
                () -> payments.scheduledDueBy(restoredAt, HELD_AT_ONCE),
                scheduled -> (requireNonNull(scheduled.schedule()).ranOutAt(now)
                                && !scheduled.terms().byBank())
                        ? expire(scheduled)
                        : hold(scheduled, DUE_BEFORE_RESTORE, 1, List.of(), now));
    }

    /** A payee whose account has changed is still owed the money, and the caller may never look again. So a person is told. */
    private void fail(Payment scheduled, RefusalException refused) {
        transactions.run(() -> {
            if (ledger.settle(scheduled, UnpaidCause.POLICY_DENIED.settlement(), history.brakeEvents(refused.trips()))
                    && refused.isBecauseOf(Rule.PAYEE)
                    && !scheduled.tracking().flagged()) {
                updates.raiseFlag(scheduled.id(), FlagReason.PAYEE_CHANGED);
                history.flagged(payments.get(scheduled.id()), FlagReason.PAYEE_CHANGED);
            }
        });
    }

    private boolean expire(Payment scheduled) {
        return ledger.settle(scheduled, UnpaidCause.EXPIRED.settlement(), List.of());
    }

    private Optional<Payment> holdOrRelease(Payment scheduled, Instant now) {
        // The row is locked before the budgets, as in every other change to a stored payment.
        if (!updates.lock(scheduled)) {
            return Optional.empty();
        }
        String caller = scheduled.terms().caller();
        if (authority.isSuspended(caller)) {
            hold(scheduled, SUSPENDED, 1, List.of(), now);
            return Optional.empty();
        }
        SpendingControls.Screening screening = controls.screenScheduled(scheduled, now);
        controls.reportExceeded(screening);
        List<RunEvent> trips = history.brakeEvents(screening.trips());
        String holdReason = screening.holdReason(null);
        if (holdReason != null) {
            reservations.requireRoomToHold(scheduled.terms());
            hold(
                    scheduled,
                    holdReason,
                    screening.approvalsNeeded(scheduled.terms().money()),
                    trips,
                    now);
            history.askForApproval(EventPublisher.Topic.PAYMENT_APPROVAL_NEEDED, payments.get(scheduled.id()));
            return Optional.empty();
        }
        Transitions.requireLegal(scheduled, PaymentStatus.PENDING);
        updates.release(scheduled, now, settings.leaseFor(scheduled.terms(), now));
        reservations.reserveAmount(scheduled, screening, now);
        history.statusChanged(scheduled, PaymentStatus.PENDING, trips);
        return Optional.of(payments.get(scheduled.id()));
    }

    private boolean hold(Payment scheduled, String reason, int approvalsNeeded, List<RunEvent> causes, Instant now) {
        Transitions.requireLegal(scheduled, PaymentStatus.AWAITING_APPROVAL);
        int neededBefore = scheduled.reviews().hold() == null
                ? 1
                : scheduled.reviews().hold().approvalsNeeded();
        boolean held = updates.hold(
                scheduled,
                new Payment.Hold(
                        reason,
                        settings.holdExpiry(scheduled.terms(), now, scheduled.schedule()),
                        Math.max(neededBefore, approvalsNeeded),
                        null));
        if (held) {
            if (scheduled.queued()) {
                reservations.releaseAmount(scheduled);
            }
            history.statusChanged(scheduled, PaymentStatus.AWAITING_APPROVAL, causes);
        }
        return held;
    }
}
