package dev.paymentagent.ledger;

import dev.paymentagent.budget.BudgetMeter;
import dev.paymentagent.budget.Spend;
import dev.paymentagent.database.Locks;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.IdempotencyKey;
import dev.paymentagent.payment.Origin;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.rules.CopyRules;
import dev.paymentagent.rules.LimitRules;
import dev.paymentagent.rules.RefusalException;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * What a payment holds while it might move money: its idempotency key, its reference, and its share of the budgets
 * and of a daily limit or a refundable amount. They are taken and released only inside the ledger's transactions.
 */
@Component
public class Reservations {

    private final IdempotencyKeyRepository keys;
    private final ReferenceRepository references;
    private final PaymentRepository payments;
    private final BudgetMeter budgets;
    private final PaymentUpdates updates;

    private final Clock clock;
    private final TransferReversals reversals;
    private final Locks locks;
    private final LedgerSettings settings;

    Reservations(
            IdempotencyKeyRepository keys,
            ReferenceRepository references,
            PaymentRepository payments,
            BudgetMeter budgets,
            PaymentUpdates updates,
            Clock clock,
            TransferReversals reversals,
            Locks locks,
            LedgerSettings settings) {
        this.keys = keys;
        this.references = references;
        this.payments = payments;
        this.budgets = budgets;
        this.updates = updates;

        this.clock = clock;
        this.reversals = reversals;
        this.locks = locks;
        this.settings = settings;
    }

    /** For a run that has a payment, or is paused. */
    public void takeKeyAndReference(
            String caller,
            @Nullable IdempotencyKey key,
            @Nullable String referenceHash,
            String runId,
            @Nullable String paymentId) {
        if (key != null && !keys.bind(key, runId, clock.instant())) {
            throw new RefusalException(ErrorCode.IN_PROGRESS, "Another copy of this request took its key first.");
        }
        if (referenceHash != null && !references.hold(caller, referenceHash, runId, paymentId)) {
            // Its holder may have let it go since.
            ReferenceRepository.Holder holder = references
                    .holder(caller, referenceHash, runId)
                    .orElseThrow(() -> new RefusalException(
                            ErrorCode.IN_PROGRESS, "Another request with this reference was in progress."));
            throw new RefusalException(
                    ErrorCode.DUPLICATE_REFERENCE,
                    CopyRules.referenceTaken(holder.runId(), holder.paymentId()),
                    holder.paymentId(),
                    List.of());
        }
    }

    /** Counts a payment that is now sent in its budgets and its daily total, and a refund against its charge. */
    void reserveAmount(Payment payment, SpendingControls.Screening screening, Instant now) {
        PaymentTerms terms = payment.terms();
        if (payment.waiting()) {
            updates.count(payment.id(), payment.counting().admitted(now, now));
        }
        budgets.reserve(screening.budgets());
        BigDecimal spent = budgets.addToDailyTotal(payment.spentAt(now));
        if (terms.refundOf() != null && !updates.addRefundWithin(terms.refundOf(), terms.money())) {
            throw new RefusalException(LimitRules.overRefundable(
                    terms.money(), payments.get(terms.refundOf()).summary().refundable()));
        }
        requireOneSource(terms);
        requireWithinDailyLimit(terms, screening.authority(), spent);
    }

    /** A batch takes one place, with its first payment. */
    void requireRoomToHold(PaymentTerms terms) {
        String caller = terms.caller();
        if (terms.source().batchId() != null
                && payments.anyHeldIn(terms.source().batchId())) {
            return;
        }
        locks.exclusive("held by " + caller);
        RefusalException.throwIf(LimitRules.held(payments.countHeld(caller), settings.maxHeldPerCaller()));
    }

    /** The agent checks a charge against the day's total while it decides. This does the same for a refund that reserves nothing yet. */
    void requireRoomForRefund(PaymentTerms terms, AuthorityCheck.Authority authority, Instant due) {
        if (terms.kind() == PaymentKind.REFUND) {
            requireOneSource(terms);
            requireWithinDailyLimit(
                    terms,
                    authority,
                    budgets.dailyTotal(
                            terms.caller(), terms.kind(), terms.money().currency(), due));
        }
    }

    private static void requireWithinDailyLimit(
            PaymentTerms terms, AuthorityCheck.Authority authority, BigDecimal spent) {
        if (authority.capped()) {
            RefusalException.throwIf(LimitRules.forOneDay(authority.limits(), terms.money(), spent));
        }
    }

    /** A scheduled payment counts in the budgets' number of payments at once, and in their amounts when it is sent. */
    void reservePlace(SpendingControls.Screening screening) {
        budgets.reserve(screening.budgets().countOnly());
    }

    private void requireOneSource(PaymentTerms terms) {
        if (terms.refundOf() != null) {
            payments.find(terms.refundOf()).ifPresent(charge -> reversals.requireOneSource(terms, charge));
        }
    }

    /**
     * Takes the amount, the key and the reference for money that has already moved, whatever the limits are. Returns
     * false if another payment has the key or the reference.
     */
    boolean restore(Payment payment, Instant movedAt) {
        PaymentTerms terms = payment.terms();
        if (terms.source().origin() == Origin.SERVICE) {
            Spend spend = payment.spentAt(movedAt);
            budgets.restore(payment.counting().admittedAt() == null ? spend : spend.amountOnly());
        }
        adjustRefunded(terms, terms.money().minorUnits());
        updates.count(payment.id(), payment.counting().admitted(movedAt, movedAt));
        boolean hasKey =
                terms.source().key() == null || keys.bind(terms.source().key(), terms.runId(), clock.instant());
        return takeReference(payment) && hasKey;
    }

    /** Returns false if another payment has the reference. */
    boolean takeReference(Payment payment) {
        PaymentTerms terms = payment.terms();
        return terms.labels().referenceHash() == null
                || references.hold(terms.caller(), terms.labels().referenceHash(), terms.runId(), payment.id());
    }

    void releaseReference(Payment payment) {
        references.release(
                payment.terms().caller(),
                payment.terms().labels().referenceHash(),
                payment.terms().runId());
        references.passOn(payment.terms().caller(), payment.terms().labels().referenceHash(), payment.id());
    }

    /**
     * Releases the amount and the reference of a payment that ends unpaid. It keeps its key. It keeps its place in the
     * budgets' counts too, unless it failed, so that declines and withdrawals use the counts up.
     */
    void release(Payment payment, PaymentStatus end) {
        if (end == PaymentStatus.FAILED) {
            releasePlace(payment);
        }
        if (payment.reservesAmount()) {
            releaseAmount(payment);
        }
        releaseReference(payment);
    }

    void releaseAmount(Payment payment) {
        if (payment.terms().source().origin() == Origin.SERVICE) {
            budgets.release(payment.spentAt(payment.counting().at()).amountOnly());
        }
        adjustRefunded(payment.terms(), -payment.terms().money().minorUnits());
    }

    void releasePlace(Payment payment) {
        Payment.Counting counting = payment.counting();
        if (counting.admittedAt() != null && payment.terms().source().origin() == Origin.SERVICE) {
            budgets.release(payment.spentAt(counting.admittedAt()).countOnly());
            updates.count(payment.id(), new Payment.Counting(counting.at(), null));
        }
    }

    public void releaseKey(@Nullable IdempotencyKey key, String runId) {
        if (key != null) {
            keys.release(key, runId);
        }
    }

    private void adjustRefunded(PaymentTerms terms, long minorUnits) {
        if (terms.refundOf() != null) {
            updates.adjustRefunded(terms.refundOf(), minorUnits);
        }
    }
}
