package dev.paymentagent.cashier;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.decision.PolicyRules;
import dev.paymentagent.ledger.Key;
import dev.paymentagent.ledger.Keys;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.Payments;
import dev.paymentagent.ledger.References;
import dev.paymentagent.ledger.Terms;
import dev.paymentagent.ledger.ToolSwitches;
import dev.paymentagent.ledger.Totals;
import dev.paymentagent.ledger.Transitions;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.run.Code;
import dev.paymentagent.run.Limits;
import dev.paymentagent.run.Policy;
import dev.paymentagent.run.Ruling;
import dev.paymentagent.run.Tool;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** What a payment holds while it might move money: its key, its reference, and its share of a limit. Inside commits only. */
@Component
class Reservations {

    private final Keys keys;
    private final References references;
    private final Totals totals;
    private final Payments payments;
    private final Transitions transitions;
    private final ToolSwitches switches;
    private final Policies policies;
    private final Clock clock;

    Reservations(
            Keys keys,
            References references,
            Totals totals,
            Payments payments,
            Transitions transitions,
            ToolSwitches switches,
            Policies policies,
            Clock clock) {
        this.keys = keys;
        this.references = references;
        this.totals = totals;
        this.payments = payments;
        this.transitions = transitions;
        this.switches = switches;
        this.policies = policies;
        this.clock = clock;
    }

    void takeNames(Decided decided, @Nullable String paymentId) {
        if (!decided.submission().stillWanted().test(decided.runId())) {
            throw new Overruled(Ruling.refuse(Code.NOT_PAID, "The request was withdrawn before any money moved."));
        }
        Key key = decided.key();
        if (key != null && !keys.bind(key, decided.runId(), clock.instant())) {
            throw Overruled.keyTaken();
        }
        String reference = decided.referenceHash();
        if (reference != null && !references.hold(decided.caller(), reference, decided.runId(), paymentId)) {
            throw new Overruled(Ruling.duplicateOf(references.holder(decided.caller(), reference, decided.runId())));
        }
    }

    /** Checks the rules that can have changed since deciding, and takes the amount. Returns the day a charge counts in. */
    @Nullable
    LocalDate reserve(Terms terms) {
        Tool tool = Tool.moving(terms.kind());
        if (switches.disabledFor(terms.caller()).contains(tool)) {
            throw Overruled.by(PolicyRules.toolOff(tool));
        }
        Policy policy = policies.of(terms.caller());
        Money money = terms.money();
        PolicyRules.brokenLimit(policy, terms.kind(), money, BigDecimal.ZERO).ifPresent(broken -> {
            throw Overruled.by(broken);
        });
        if (terms.refundOf() != null) {
            if (!totals.refundWithin(terms.refundOf(), money)) {
                throw Overruled.by(PolicyRules.overRefundable(
                        money, payments.get(terms.refundOf()).summary().refundable()));
            }
            return null;
        }
        LocalDate today = Totals.dayOf(clock.instant());
        Limits limits = policy.limitsFor(money.currency()).orElseThrow();
        if (!totals.spendWithin(terms.caller(), money, today, limits.perDay())) {
            throw Overruled.by(
                    PolicyRules.overDailyLimit(money, totals.spent(terms.caller(), money.currency(), today), limits));
        }
        return today;
    }

    /** Takes amount, key and reference for money that has already moved. False if another payment has either name. */
    boolean force(Payment payment, Instant movedAt) {
        Terms terms = payment.terms();
        LocalDate day = Totals.dayOf(movedAt);
        adjust(terms, day, terms.money().minorUnits());
        transitions.countOn(payment.id(), terms.refundOf() == null ? day : null);
        boolean hasKey = terms.key() == null || keys.bind(terms.key(), terms.runId(), clock.instant());
        boolean hasReference = terms.referenceHash() == null
                || references.hold(terms.caller(), terms.referenceHash(), terms.runId(), payment.id());
        return hasKey && hasReference;
    }

    static boolean holdsAmount(PaymentStatus status) {
        return status == PaymentStatus.PENDING || status == PaymentStatus.SUCCEEDED;
    }

    void releaseAmount(Payment payment) {
        adjust(payment.terms(), payment.countedOn(), -payment.terms().money().minorUnits());
    }

    void releaseReference(String caller, @Nullable String hash, String runId) {
        references.release(caller, hash, runId);
    }

    void releaseKey(@Nullable Key key, String runId) {
        if (key != null) {
            keys.release(key, runId);
        }
    }

    private void adjust(Terms terms, @Nullable LocalDate day, long minorUnits) {
        if (terms.refundOf() != null) {
            totals.adjustRefunded(terms.refundOf(), minorUnits);
        } else {
            totals.adjustSpent(terms.caller(), terms.money().currency(), requireNonNull(day), minorUnits);
        }
    }
}
