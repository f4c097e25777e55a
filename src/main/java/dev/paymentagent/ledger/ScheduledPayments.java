package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.RunEvent;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.support.database.Transactions;
import dev.paymentagent.webhook.EventPublisher;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** Takes payments off the schedule: to be sent, to wait for a person, or to end unpaid. */
@Service
public class ScheduledPayments {

    private final Transactions transactions;
    private final Ledger ledger;
    private final PaymentRepository payments;
    private final PaymentUpdates updates;
    private final Reservations reservations;
    private final SpendingControls controls;
    private final PaymentHistory history;
    private final LedgerSettings settings;

    ScheduledPayments(
            Transactions transactions,
            Ledger ledger,
            PaymentRepository payments,
            PaymentUpdates updates,
            Reservations reservations,
            SpendingControls controls,
            PaymentHistory history,
            LedgerSettings settings) {
        this.transactions = transactions;
        this.ledger = ledger;
        this.payments = payments;
        this.updates = updates;
        this.reservations = reservations;
        this.controls = controls;
        this.history = history;
        this.settings = settings;
    }

    /**
     * Checks the caller's authority and its budgets again, and makes the payment pending. Returns nothing if the payment has
     * changed, has run out of time, is now forbidden, or now needs approval.
     */
    public Optional<Payment> release(Payment scheduled, Instant now) {
        if (expireIfDue(scheduled, now)) {
            return Optional.empty();
        }
        try {
            return transactions.write(() -> holdOrRelease(scheduled, now));
        } catch (CommitRefusedException refused) {
            controls.reportRefusal(scheduled.terms().spentAt(now), refused.trips());
            ledger.settle(scheduled, UnpaidCause.POLICY_DENIED.settlement(), history.brakeEvents(refused.trips()));
            return Optional.empty();
        }
    }

    public void expireOverdue(Instant now, int limit) {
        payments.scheduledPast(now, limit).forEach(scheduled -> expireIfDue(scheduled, now));
    }

    private boolean expireIfDue(Payment scheduled, Instant now) {
        boolean due = requireNonNull(scheduled.schedule()).ranOutAt(now);
        if (due) {
            ledger.settle(scheduled, UnpaidCause.EXPIRED.settlement(), List.of());
        }
        return due;
    }

    private Optional<Payment> holdOrRelease(Payment scheduled, Instant now) {
        // The row is locked before the budgets, as in every other change to a stored payment.
        if (!updates.lock(scheduled)) {
            return Optional.empty();
        }
        SpendingControls.Screening screening = controls.screenScheduled(scheduled, now);
        controls.reportExceeded(screening);
        List<RunEvent> trips = history.brakeEvents(screening.trips());
        if (!screening.holdReason().isEmpty()) {
            Transitions.requireLegal(scheduled, PaymentStatus.AWAITING_APPROVAL);
            updates.hold(
                    scheduled,
                    new Payment.Hold(
                            screening.holdReason(),
                            now.plus(settings.approvalExpiry()),
                            Math.max(
                                    scheduled.hold() == null
                                            ? 1
                                            : scheduled.hold().approvalsNeeded(),
                                    screening.approvalsNeeded(scheduled.terms().money())),
                            null));
            history.statusChanged(scheduled, PaymentStatus.AWAITING_APPROVAL, trips);
            history.askForApproval(EventPublisher.Topic.PAYMENT_APPROVAL_NEEDED, payments.get(scheduled.id()));
            return Optional.empty();
        }
        Transitions.requireLegal(scheduled, PaymentStatus.PENDING);
        updates.release(scheduled, now, settings.leaseFrom(now));
        updates.countOn(scheduled.id(), reservations.reserveAmount(scheduled.terms(), screening));
        history.statusChanged(scheduled, PaymentStatus.PENDING, trips);
        return Optional.of(payments.get(scheduled.id()));
    }
}
