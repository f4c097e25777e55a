package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.Limits;
import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.core.PolicyRules;
import dev.paymentagent.budget.BudgetMeter;
import dev.paymentagent.payment.Money;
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
    private final BudgetMeter budgets;
    private final PaymentUpdates updates;
    private final AuthorityCheck authority;
    private final Clock clock;

    Reservations(
            IdempotencyKeyRepository keys,
            ReferenceRepository references,
            TotalsRepository totals,
            BudgetMeter budgets,
            PaymentUpdates updates,
            AuthorityCheck authority,
            Clock clock) {
        this.keys = keys;
        this.references = references;
        this.totals = totals;
        this.budgets = budgets;
        this.updates = updates;
        this.authority = authority;
        this.clock = clock;
    }

    /** What the caller has paid or reserved in this UTC day. */
    public BigDecimal spentToday(String caller, Currency currency) {
        return totals.spent(caller, currency, TotalsRepository.dayOf(clock.instant()));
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

    /**
     * Checks the limits again, since they can have changed or been used since the decision, and reserves the amount.
     *
     * @return the day whose total a charge counts in, or null for a refund
     */
    @Nullable
    LocalDate reserveAmount(PaymentTerms terms) {

        Limits limits = authority.requireWithinPolicy(terms);
        Money money = terms.money();
        if (terms.refundOf() != null) {
            if (!totals.refundWithin(terms.refundOf(), money)) {
                throw CommitRefusedException.breaking(
                        PolicyRules.overRefundable(money, totals.refundable(terms.refundOf(), money.currency())));
            }
            return null;
        }
        LocalDate today = TotalsRepository.dayOf(clock.instant());
        if (!totals.spendWithin(terms.caller(), money, today, limits.perDay())) {
            throw CommitRefusedException.breaking(
                    PolicyRules.overDailyLimit(money, totals.spent(terms.caller(), money.currency(), today), limits));
        }
        return today;
    }

    /**
     * Takes the amount, the key and the reference for money that has already moved, whatever the limits are. Returns
     * false if another payment has the key or the reference.
     */
    boolean restore(Payment payment, Instant movedAt) {
        PaymentTerms terms = payment.terms();
        LocalDate day = TotalsRepository.dayOf(movedAt);
        budgets.restore(payment.spend());
        adjustTotal(terms, day, terms.money().minorUnits());
        updates.countOn(payment.id(), terms.refundOf() == null ? day : null);
        boolean hasKey = terms.key() == null || keys.bind(terms.key(), terms.runId(), clock.instant());
        boolean hasReference = terms.referenceHash() == null
                || references.hold(terms.caller(), terms.referenceHash(), terms.runId(), payment.id());
        return hasKey && hasReference;
    }

    /** Releases the amount and the reference of a payment that ends unpaid. It keeps its key. */
    void release(Payment payment) {
        if (payment.reservesAmount()) {
            releaseAmount(payment);
        }
        references.release(
                payment.terms().caller(),
                payment.terms().referenceHash(),
                payment.terms().runId());
    }

    void releaseAmount(Payment payment) {
        budgets.release(payment.spend());
        adjustTotal(
                payment.terms(), payment.countedOn(), -payment.terms().money().minorUnits());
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
        } else {
            totals.adjustSpent(terms.caller(), terms.money().currency(), requireNonNull(day), minorUnits);
        }
    }
}
