package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.core.PolicyRules;
import dev.paymentagent.budget.BudgetMeter;
import dev.paymentagent.budget.Spend;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.run.DecidedRun;
import dev.paymentagent.run.IdempotencyKey;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.Sha256;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Currency;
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
    private final TotalsRepository totals;
    private final PaymentRepository payments;
    private final BudgetMeter budgets;
    private final PaymentUpdates updates;

    private final Clock clock;
    private final TransferReversals reversals;

    Reservations(
            IdempotencyKeyRepository keys,
            ReferenceRepository references,
            TotalsRepository totals,
            PaymentRepository payments,
            BudgetMeter budgets,
            PaymentUpdates updates,
            Clock clock,
            TransferReversals reversals) {
        this.keys = keys;
        this.references = references;
        this.totals = totals;
        this.payments = payments;
        this.budgets = budgets;
        this.updates = updates;

        this.clock = clock;
        this.reversals = reversals;
    }

    /** What the caller has paid or reserved in this UTC day. Charges and refunds have separate totals. */
    public BigDecimal spentToday(String caller, PaymentKind kind, Currency currency) {
        return totals.spent(caller, kind, currency, TotalsRepository.dayOf(clock.instant()));
    }

    public Lookups.ReferenceHolder holderOf(String caller, String reference, String otherThanRun) {
        return references.holder(caller, Sha256.of(reference), otherThanRun);
    }

    void takeKeyAndReference(DecidedRun decided, @Nullable String paymentId) {
        if (!decided.submission().stillWanted().test(decided.id())) {
            throw new CommitRefusedException(
                    Outcome.refuse(ErrorCode.NOT_PAID, "The request was withdrawn before any money moved."));
        }
        IdempotencyKey key = decided.submission().key();
        if (key != null && !keys.bind(key, decided.id(), clock.instant())) {
            throw new CommitRefusedException(
                    Outcome.refuse(ErrorCode.IN_PROGRESS, "Another copy of this request took its key first."));
        }
        String caller = decided.request().caller();
        String reference = decided.request().reference();
        if (reference != null && !references.hold(caller, Sha256.of(reference), decided.id(), paymentId)) {
            throw new CommitRefusedException(Outcome.duplicateOf(holderOf(caller, reference, decided.id())));
        }
    }

    /** If another turn has the key, its payment stands, and the caller is told of it. */
    void takeKeyIfFree(DecidedRun decided) {
        keys.bind(requireNonNull(decided.submission().key()), decided.id(), clock.instant());
    }

    /** Counts the payment in its budgets and its daily total, and a refund against its charge. */
    void reserveAmount(PaymentTerms terms, SpendingControls.Screening screening, LocalDate today) {
        budgets.reserve(screening.budgets());
        Money money = terms.money();
        if (terms.refundOf() != null && !totals.refundWithin(terms.refundOf(), money)) {
            throw CommitRefusedException.breaking(PolicyRules.overRefundable(
                    money, payments.get(terms.refundOf()).summary().refundable()));
        }
        requireOneSource(terms);
        Authority authority = screening.authority();
        if (!authority.capped()) {
            totals.adjustSpent(terms.caller(), terms.kind(), money.currency(), today, money.minorUnits());
        } else if (!totals.spendWithin(
                terms.caller(), terms.kind(), money, today, authority.limits().perDay())) {
            throw overDailyLimit(terms, authority);
        }
    }

    /** Does the same for a stored payment that is now let through. */
    void reserveAmount(Payment waiting, SpendingControls.Screening screening, Instant now) {
        LocalDate today = TotalsRepository.dayOf(clock.instant());
        reserveAmount(waiting.terms(), screening, today);
        updates.count(waiting.id(), waiting.counting().admitted(now, now, today));
    }

    /** A scheduled payment counts in the budgets' number of payments at once, and in their amounts when it is sent. */
    void reservePlace(SpendingControls.Screening screening) {
        budgets.reserve(screening.budgets().countOnly());
    }

    /** The agent checks a charge against the day's total while it decides. This does the same for a refund that reserves nothing yet. */
    void requireRoomForRefund(PaymentTerms terms, Authority authority) {
        requireOneSource(terms);
        if (terms.kind() == PaymentKind.REFUND
                && authority.capped()
                && terms.money()
                        .exceeds(authority
                                .limits()
                                .perDay()
                                .subtract(spentToday(
                                        terms.caller(),
                                        terms.kind(),
                                        terms.money().currency())))) {
            throw overDailyLimit(terms, authority);
        }
    }

    private void requireOneSource(PaymentTerms terms) {
        if (terms.refundOf() != null) {
            reversals.requireOneSource(terms, payments.get(terms.refundOf()));
        }
    }

    private CommitRefusedException overDailyLimit(PaymentTerms terms, Authority authority) {
        BigDecimal spent =
                spentToday(terms.caller(), terms.kind(), terms.money().currency());
        return CommitRefusedException.breaking(PolicyRules.overDailyLimit(terms.money(), spent, authority.limits()));
    }

    /**
     * Takes the amount, the key and the reference for money that has already moved, whatever the limits are. Returns
     * false if another payment has the key or the reference.
     */
    boolean restore(Payment payment, Instant movedAt) {
        PaymentTerms terms = payment.terms();
        LocalDate day = terms.origin() == Origin.SERVICE ? TotalsRepository.dayOf(movedAt) : null;
        if (day != null) {
            Spend spend = payment.spentAt(movedAt);
            budgets.restore(payment.counting().admittedAt() == null ? spend : spend.amountOnly());
        }
        adjustTotal(terms, day, terms.money().minorUnits());
        updates.count(payment.id(), payment.counting().admitted(movedAt, movedAt, day));
        boolean hasKey = terms.key() == null || keys.bind(terms.key(), terms.runId(), clock.instant());
        return takeReference(payment) && hasKey;
    }

    /** Returns false if another payment has the reference. */
    boolean takeReference(Payment payment) {
        PaymentTerms terms = payment.terms();
        return terms.referenceHash() == null
                || references.hold(terms.caller(), terms.referenceHash(), terms.runId(), payment.id());
    }

    void releaseReference(Payment payment) {
        references.release(
                payment.terms().caller(),
                payment.terms().referenceHash(),
                payment.terms().runId());
        references.passOn(payment.terms().caller(), payment.terms().referenceHash(), payment.id());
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
        if (payment.terms().origin() == Origin.SERVICE) {
            budgets.release(payment.spentAt(payment.counting().at()).amountOnly());
        }
        adjustTotal(
                payment.terms(),
                payment.counting().day(),
                -payment.terms().money().minorUnits());
    }

    void releasePlace(Payment payment) {
        Payment.Counting counting = payment.counting();
        if (counting.admittedAt() != null && payment.terms().origin() == Origin.SERVICE) {
            budgets.release(payment.spentAt(counting.admittedAt()).countOnly());
            updates.count(payment.id(), new Payment.Counting(counting.at(), counting.day(), null));
        }
    }

    void releaseReference(AgentRequest request, String runId) {
        references.release(request.caller(), ReferenceRepository.hash(request.reference()), runId);
    }

    void releaseKey(@Nullable IdempotencyKey key, String runId) {
        if (key != null) {
            keys.release(key, runId);
        }
    }

    private void adjustTotal(PaymentTerms terms, @Nullable LocalDate day, long minorUnits) {
        if (terms.refundOf() != null) {
            totals.adjustRefunded(terms.refundOf(), minorUnits);
        }
        // A payment that was made elsewhere, and a refund that release 0.1.0 made, count in no day.
        if (day != null) {
            totals.adjustSpent(terms.caller(), terms.kind(), terms.money().currency(), day, minorUnits);
        }
    }
}
