package dev.paymentagent.ledger;

import dev.paymentagent.budget.Spend;
import dev.paymentagent.database.Columns;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.rules.BrakeTrip;
import dev.paymentagent.rules.LimitRules;
import dev.paymentagent.rules.RefusalException;
import dev.paymentagent.run.RecordQuota;
import dev.paymentagent.webhook.EventPublisher;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Stores a new payment as pending, held or scheduled, with its key, its reference and its share of the limits. */
@Service
public class OrderLedger {

    /**
     * What the rules made of an order that they did not refuse.
     *
     * @param holdReason null unless it must wait for a person
     * @param similarTo an earlier payment that it could be a copy of, if its caller may see that one
     */
    public record Verdict(
            List<BrakeTrip> trips,
            @Nullable String holdReason,
            @Nullable String similarTo) {}

    public record Opened(Payment payment, Verdict verdict) {}

    private final PaymentRepository payments;
    private final PaymentUpdates updates;
    private final Reservations reservations;
    private final SpendingControls controls;
    private final PaymentHistory history;
    private final RecordQuota allowance;
    private final LedgerSettings settings;
    private final ScheduleSettings scheduleSettings;
    private final Clock clock;

    OrderLedger(
            PaymentRepository payments,
            PaymentUpdates updates,
            Reservations reservations,
            SpendingControls controls,
            PaymentHistory history,
            RecordQuota allowance,
            LedgerSettings settings,
            ScheduleSettings scheduleSettings,
            Clock clock) {
        this.payments = payments;
        this.updates = updates;
        this.reservations = reservations;
        this.controls = controls;
        this.history = history;
        this.allowance = allowance;
        this.settings = settings;
        this.scheduleSettings = scheduleSettings;
        this.clock = clock;
    }

    /**
     * Call it in the transaction that stores the payment's run.
     *
     * @throws RefusalException if a rule forbids it. Pass that to {@link #noteRefusal} once the transaction has rolled back
     */
    public Opened open(String id, PaymentOrder order) {
        PaymentTerms terms = order.terms();
        Instant now = clock.instant();
        Schedule schedule = order.scheduleFrom(now, scheduleSettings.defaultWait());
        reservations.takeKeyAndReference(
                terms.caller(), terms.source().key(), terms.labels().referenceHash(), terms.runId(), id);
        SpendingControls.Screening screening =
                controls.screen(id, order, schedule == null ? now : schedule.start(), now);
        Verdict verdict = verdictOn(order, schedule, screening);
        controls.reportExceeded(screening);
        PaymentStatus status = statusOf(order, verdict.holdReason() != null);
        Columns row =
                PaymentRows.of(id, terms, status, now).with("similar_to", screening.similarTo(), Payment.Similar::id);
        if (schedule != null) {
            row.with("pay_at", schedule.payAt())
                    .with("wait_millis", schedule.waitUpTo().toMillis())
                    .with("send_by", schedule.sendBy());
        }
        if (status == PaymentStatus.PENDING) {
            PaymentUpdates.Lease lease = settings.leaseFor(terms, clock.instant());
            Payment pending = updates.insert(row.with("admitted_at", now)
                    .with("attempt_until", lease.until())
                    .with("next_check_at", lease.checkAt()));
            reservations.reserveAmount(pending, screening, now);
            return new Opened(pending, verdict);
        }
        Instant due = schedule == null ? now : schedule.start();
        reservations.requireRoomForRefund(terms, screening.authority(), due);
        row.with("counted_at", due);
        if (status == PaymentStatus.SCHEDULED) {
            reservations.reservePlace(screening);
            return new Opened(updates.insert(row.with("admitted_at", now).with("due_at", due)), verdict);
        }
        Payment held = updates.insert(row.with("hold_reason", verdict.holdReason())
                .with("expires_at", settings.holdExpiry(terms, now, schedule))
                .with("approvals_needed", screening.approvalsNeeded(terms.money())));
        if (!acceptedEarlier(order) || payments.countHeld(terms.caller()) <= settings.maxHeldPerCaller()) {
            history.askForApproval(EventPublisher.Topic.PAYMENT_APPROVAL_NEEDED, held);
        }
        return new Opened(held, verdict);
    }

    /** What {@link #open} would make of the order now. Nothing is stored. */
    public Verdict dryRun(PaymentOrder order) {
        Instant now = clock.instant();
        Schedule schedule = order.scheduleFrom(now, scheduleSettings.defaultWait());
        Instant due = schedule == null ? now : schedule.start();
        SpendingControls.Screening screening = controls.screen("", order, due, now);
        Verdict verdict = verdictOn(order, schedule, screening);
        reservations.requireRoomForRefund(order.terms(), screening.authority(), due);
        return verdict;
    }

    public void noteRefusal(String id, PaymentOrder order, RefusalException refusal) {
        controls.reportRefusal(Spend.of(id, order.terms(), clock.instant()), refusal.trips());
    }

    /** The status that the order gets. */
    public static PaymentStatus statusOf(PaymentOrder order, boolean held) {
        return held
                ? PaymentStatus.AWAITING_APPROVAL
                : switch (order.dispatch()) {
                    case NOW, ONLY_IF_HELD -> PaymentStatus.PENDING;
                    case AT_PAY_TIME, WHEN_PROVIDER_IS_BACK -> PaymentStatus.SCHEDULED;
                };
    }

    /** Adds the bounds on what one caller can leave waiting. Racing requests may pass the one on scheduled payments by a few. */
    private Verdict verdictOn(PaymentOrder order, @Nullable Schedule schedule, SpendingControls.Screening screening) {
        String caller = order.terms().caller();
        String holdReason = screening.holdReason(order.doubt());
        boolean bounded = holdReason != null && !acceptedEarlier(order);
        if (schedule != null || bounded) {
            RefusalException.throwIf(LimitRules.abandoned(allowance.abandonedTooMany(caller)));
        }
        if (schedule != null) {
            RefusalException.throwIf(
                    LimitRules.scheduled(payments.countScheduled(caller), scheduleSettings.maxPerCaller()));
        }
        if (bounded) {
            reservations.requireRoomToHold(order.terms());
        }
        if (holdReason == null && order.dispatch() == PaymentOrder.Dispatch.ONLY_IF_HELD) {
            throw new RefusalException(ErrorCode.CIRCUIT_OPEN, "It needs no approval, and the provider is down.");
        }
        Payment.Similar similar = screening.similarTo();
        return new Verdict(
                screening.trips(),
                holdReason,
                similar == null ? null : similar.idFor(screening.authority().caller()));
    }

    /** The steps of a suspended caller were accepted before it was suspended, so they are not refused for being too many. */
    private static boolean acceptedEarlier(PaymentOrder order) {
        return order.heldEarlier() != null && order.purpose() == PaymentOrder.Purpose.WORKFLOW_STEP;
    }
}
