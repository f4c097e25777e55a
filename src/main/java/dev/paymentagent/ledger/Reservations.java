package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.Limits;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.agent.api.Tool;
import dev.paymentagent.agent.core.PolicyRules;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.policy.PolicyRegistry;
import dev.paymentagent.policy.ToolSwitchRepository;
import dev.paymentagent.run.DecidedRun;
import dev.paymentagent.run.IdempotencyKey;
import dev.paymentagent.support.ErrorCode;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** What a payment holds while it might move money: its key, its reference, and its share of a limit. Inside commits only. */
@Component
public class Reservations {

    private final IdempotencyKeyRepository keys;
    private final ReferenceRepository references;
    private final TotalsRepository totals;
    private final PaymentRepository payments;
    private final PaymentUpdates updates;
    private final ToolSwitchRepository switches;
    private final PolicyRegistry policies;
    private final Clock clock;

    Reservations(
            IdempotencyKeyRepository keys,
            ReferenceRepository references,
            TotalsRepository totals,
            PaymentRepository payments,
            PaymentUpdates updates,
            ToolSwitchRepository switches,
            PolicyRegistry policies,
            Clock clock) {
        this.keys = keys;
        this.references = references;
        this.totals = totals;
        this.payments = payments;
        this.updates = updates;
        this.switches = switches;
        this.policies = policies;
        this.clock = clock;
    }

    public void takeNames(DecidedRun decided, @Nullable String paymentId) {
        if (!decided.submission().stillWanted().test(decided.runId())) {
            throw new CommitRefusedException(
                    Outcome.refuse(ErrorCode.NOT_PAID, "The request was withdrawn before any money moved."));
        }
        IdempotencyKey key = decided.key();
        if (key != null && !keys.bind(key, decided.runId(), clock.instant())) {
            throw CommitRefusedException.keyTaken();
        }
        String reference = decided.referenceHash();
        if (reference != null && !references.hold(decided.caller(), reference, decided.runId(), paymentId)) {
            throw new CommitRefusedException(
                    Outcome.duplicateOf(references.holder(decided.caller(), reference, decided.runId())));
        }
    }

    /** Checks the rules that can have changed since deciding, and takes the amount. Returns the day a charge counts in. */
    public @Nullable LocalDate reserve(PaymentTerms terms) {
        Tool tool = Tool.moving(terms.kind());
        if (switches.disabledFor(terms.caller()).contains(tool)) {
            throw CommitRefusedException.by(PolicyRules.toolOff(tool));
        }
        Policy policy = policies.of(terms.caller());
        Money money = terms.money();
        PolicyRules.brokenLimit(policy, terms.kind(), money, BigDecimal.ZERO).ifPresent(broken -> {
            throw CommitRefusedException.by(broken);
        });
        if (terms.refundOf() != null) {
            if (!totals.refundWithin(terms.refundOf(), money)) {
                throw CommitRefusedException.by(PolicyRules.overRefundable(
                        money, payments.get(terms.refundOf()).summary().refundable()));
            }
            return null;
        }
        LocalDate today = TotalsRepository.dayOf(clock.instant());
        Limits limits = policy.limitsFor(money.currency()).orElseThrow();
        if (!totals.spendWithin(terms.caller(), money, today, limits.perDay())) {
            throw CommitRefusedException.by(
                    PolicyRules.overDailyLimit(money, totals.spent(terms.caller(), money.currency(), today), limits));
        }
        return today;
    }

    /** Takes amount, key and reference for money that has already moved. False if another payment has either name. */
    public boolean force(Payment payment, Instant movedAt) {
        PaymentTerms terms = payment.terms();
        LocalDate day = TotalsRepository.dayOf(movedAt);
        adjust(terms, day, terms.money().minorUnits());
        updates.countOn(payment.id(), terms.refundOf() == null ? day : null);
        boolean hasKey = terms.key() == null || keys.bind(terms.key(), terms.runId(), clock.instant());
        boolean hasReference = terms.referenceHash() == null
                || references.hold(terms.caller(), terms.referenceHash(), terms.runId(), payment.id());
        return hasKey && hasReference;
    }

    public static boolean holdsAmount(PaymentStatus status) {
        return status == PaymentStatus.PENDING || status == PaymentStatus.SUCCEEDED;
    }

    public void releaseAmount(Payment payment) {
        adjust(payment.terms(), payment.countedOn(), -payment.terms().money().minorUnits());
    }

    public void releaseReference(String caller, @Nullable String hash, String runId) {
        references.release(caller, hash, runId);
    }

    public void releaseKey(@Nullable IdempotencyKey key, String runId) {
        if (key != null) {
            keys.release(key, runId);
        }
    }

    private void adjust(PaymentTerms terms, @Nullable LocalDate day, long minorUnits) {
        if (terms.refundOf() != null) {
            totals.adjustRefunded(terms.refundOf(), minorUnits);
        } else {
            totals.adjustSpent(terms.caller(), terms.money().currency(), requireNonNull(day), minorUnits);
        }
    }
}
