package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.budget.BudgetMeter;
import dev.paymentagent.budget.Spend;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.IsoDurations;
import dev.paymentagent.support.database.Transactions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * The controls that depend on other payments: duplicates and budgets. They are applied in the payment's own transaction,
 * after the agent has decided, so no race can get past them. They can hold or refuse a payment, and never release a hold.
 */
@Component
class SpendingControls {

    /** How far back a similar payment is reported to a caller that has no duplicate window. */
    private static final Duration REPORTING_WINDOW = Duration.ofHours(24);

    /**
     * @param outcome what may be done with the payment
     * @param budgets null if the payment was refused before the budgets were read
     */
    record Screening(
            Outcome outcome,
            List<BrakeTrip> trips,
            @Nullable String similarTo,
            BudgetMeter.@Nullable Check budgets) {}

    private final AuthorityCheck authority;
    private final CallerRegistry callers;
    private final DuplicateFinder duplicates;
    private final BudgetMeter meter;
    private final Transactions transactions;

    SpendingControls(
            AuthorityCheck authority,
            CallerRegistry callers,
            DuplicateFinder duplicates,
            BudgetMeter meter,
            Transactions transactions) {
        this.authority = authority;
        this.callers = callers;
        this.duplicates = duplicates;
        this.meter = meter;
        this.transactions = transactions;
    }

    /** Screens a new payment. It writes nothing, so a preview uses it too. */
    Screening screen(PaymentTerms terms, Outcome.Payable decided, Instant now) {
        Optional<BrakeTrip> objection = authority.objectionTo(terms);
        if (objection.isPresent()) {
            return new Screening(
                    Outcome.refuse(ErrorCode.POLICY_DENIED, objection.get().reason()),
                    List.of(objection.get()),
                    null,
                    null);
        }
        Optional<String> sameInvoice = duplicates.withSameInvoice(terms);
        if (sameInvoice.isPresent()) {
            return duplicate(
                    ErrorCode.DUPLICATE_INVOICE,
                    sameInvoice.get(),
                    "This payee's invoice number already belongs to payment %s.");
        }
        Duration window = callers.named(terms.caller())
                .map(caller -> caller.powers().duplicateWindow())
                .orElse(null);
        DuplicateFinder.Similar similar = duplicates
                .similarSince(terms, now.minus(requireNonNullElse(window, REPORTING_WINDOW)))
                .orElse(null);
        List<BrakeTrip> trips = new ArrayList<>();
        if (similar != null && window != null) {
            if (similar.waitingAsCopy()) {
                return duplicate(
                        ErrorCode.DUPLICATE_PAYMENT,
                        similar.paymentId(),
                        "A copy of this payment, %s, already awaits approval. Wait for it, or withdraw it.");
            }
            trips.add(BrakeTrip.of(
                    "policy:duplicate",
                    "similar_payment",
                    similar.paymentId(),
                    IsoDurations.format(window),
                    BrakeTrip.Action.ESCALATE,
                    "It has the same payer, payee and amount as payment " + similar.paymentId() + "."));
        }
        BudgetMeter.Check budgets = meter.check(terms.spentAt(now));
        trips.addAll(budgets.trips());
        return new Screening(
                outcomeAfter(trips, decided), trips, similar == null ? null : similar.paymentId(), budgets);
    }

    /**
     * Screens a payment that a person has approved, and counts it in its budgets. The approval overrides a budget that
     * only holds. Returns the trips of the budgets that it exceeds.
     */
    List<BrakeTrip> reserveApproved(PaymentTerms terms, Instant approvedAt) {
        authority.objectionTo(terms).ifPresent(rule -> {
            throw CommitRefusedException.breaking(rule);
        });
        BudgetMeter.Check budgets = meter.check(terms.spentAt(approvedAt));
        firstDenial(budgets.trips()).ifPresent(rule -> {
            throw CommitRefusedException.breaking(rule);
        });
        meter.reserve(budgets);
        return budgets.trips();
    }

    /** Counts a payment that is to be sent now in its budgets. */
    void reserve(Screening screening) {
        meter.reserve(requireNonNull(screening.budgets()));
    }

    void reportExceeded(Screening screening) {
        meter.reportExceeded(requireNonNull(screening.budgets()));
    }

    /** A refusal rolls its transaction back, so the event about a budget that caused it needs one of its own. */
    void reportRefusal(Spend spend, List<BrakeTrip> trips) {
        if (trips.stream().anyMatch(trip -> trip.name().startsWith(BudgetMeter.TRIP_PREFIX))) {
            transactions.run(() -> meter.reportExceeded(meter.check(spend)));
        }
    }

    private static Outcome outcomeAfter(List<BrakeTrip> trips, Outcome.Payable decided) {
        Optional<BrakeTrip> denial = firstDenial(trips);
        if (denial.isPresent()) {
            return Outcome.refuse(ErrorCode.POLICY_DENIED, denial.get().reason());
        }
        Outcome.Payable outcome = decided;
        for (BrakeTrip trip : trips) {
            if (trip.action() == BrakeTrip.Action.ESCALATE) {
                outcome = outcome.held(trip.reason());
            }
        }
        return outcome;
    }

    private static Optional<BrakeTrip> firstDenial(List<BrakeTrip> trips) {
        return trips.stream()
                .filter(trip -> trip.action() == BrakeTrip.Action.STOP)
                .findFirst();
    }

    private static Screening duplicate(ErrorCode code, String earlierId, String message) {
        String reason = message.formatted(earlierId);
        BrakeTrip trip =
                BrakeTrip.of("policy:duplicate", EnumNames.of(code), earlierId, "none", BrakeTrip.Action.STOP, reason);
        return new Screening(new Outcome.Refuse(code, reason, null, earlierId), List.of(trip), earlierId, null);
    }
}
