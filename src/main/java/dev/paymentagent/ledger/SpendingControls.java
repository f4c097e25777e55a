package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.budget.BudgetMeter;
import dev.paymentagent.budget.Spend;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.payee.PayeeSettings;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.rules.ApprovalRules;
import dev.paymentagent.rules.AuthorityRules;
import dev.paymentagent.rules.BrakeTrip;
import dev.paymentagent.rules.CopyRules;
import dev.paymentagent.rules.LimitRules;
import dev.paymentagent.rules.RefusalException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Applies the rules and the budgets inside a payment's own transaction, so that no race can get past them. They can hold or refuse
 * a payment, and never release a hold. A refusal is a {@link RefusalException}.
 */
@Component
class SpendingControls {

    /** How far back a similar payment is reported to a caller that has no duplicate window. */
    private static final Duration REPORTING_WINDOW = Duration.ofHours(24);

    /** @param trips those that hold the payment, or only take note of it */
    record Screening(
            AuthorityCheck.Authority authority,
            List<BrakeTrip> trips,
            Payment.@Nullable Similar similarTo,
            BudgetMeter.Check budgets) {

        /** Why the payment must wait for a person, after any reason that it already had. Null if it need not. */
        @Nullable
        String holdReason(@Nullable String earlier) {
            String reasons = Stream.concat(
                            Stream.ofNullable(earlier),
                            trips.stream().filter(SpendingControls::holds).map(BrakeTrip::reason))
                    .collect(joining(" "));
            return reasons.isEmpty() ? null : reasons;
        }

        int approvalsNeeded(Money money) {
            return authority.limits().needsTwoApprovals(money) ? 2 : 1;
        }
    }

    /** @param hold null if the earlier payment is only reported */
    private record Copy(
            Payment.@Nullable Similar of, @Nullable BrakeTrip hold) {}

    private final AuthorityCheck authorityCheck;
    private final BudgetMeter meter;
    private final DuplicateFinder duplicates;
    private final InvoiceCopies invoices;
    private final PaymentRepository payments;
    private final PayeeSettings payeeSettings;
    private final Transactions transactions;

    SpendingControls(
            AuthorityCheck authorityCheck,
            BudgetMeter meter,
            DuplicateFinder duplicates,
            InvoiceCopies invoices,
            PaymentRepository payments,
            PayeeSettings payeeSettings,
            Transactions transactions) {
        this.authorityCheck = authorityCheck;
        this.meter = meter;
        this.duplicates = duplicates;
        this.invoices = invoices;
        this.payments = payments;
        this.payeeSettings = payeeSettings;
        this.transactions = transactions;
    }

    /** Screens a new payment. It writes nothing, so a preview uses it too. */
    Screening screen(String id, PaymentOrder order, Instant due, Instant now) {
        PaymentTerms terms = order.terms();
        AuthorityCheck.Authority authority = authorize(terms, now);
        RefusalException.throwIf(AuthorityRules.words(authority.caller(), order.inWords()));
        if (order.scope() != null) {
            authorityCheck.requireWithin(order.scope(), authority.controls(), terms);
        }
        List<BrakeTrip> trips = new ArrayList<>();
        if (order.doubt() == null) {
            // The threshold may have been lowered while the agent was deciding.
            ApprovalRules.aboveThreshold(authority.limits(), terms.money()).ifPresent(trips::add);
        }
        coolingOff(authority, now).ifPresent(trips::add);
        Optional<Copy> copy = copyOf(order, authority.caller(), due, now);
        copy.map(Copy::hold).ifPresent(trips::add);
        BudgetMeter.Check budgets = checkBudgets(authority, Spend.of(id, terms, due), now, null);
        trips.addAll(budgets.trips());
        if (order.heldEarlier() != null
                && order.doubt() == null
                && trips.stream().noneMatch(SpendingControls::holds)) {
            trips.add(ApprovalRules.heldEarlier(order.heldEarlier()));
        }
        return new Screening(authority, trips, copy.map(Copy::of).orElse(null), budgets);
    }

    private Optional<BrakeTrip> coolingOff(AuthorityCheck.Authority authority, Instant now) {
        return Optional.ofNullable(authority.payee())
                .flatMap(payee -> ApprovalRules.coolingOff(
                        payee, authority.rail(), payeeSettings.periodFor(authority.caller()), now));
    }

    /** Screens a scheduled payment whose time has come. An approval that still stands overrides every hold. */
    Screening screenScheduled(Payment scheduled, Instant now) {
        AuthorityCheck.Authority authority = authorize(scheduled.terms(), now);
        BudgetMeter.Check budgets = checkBudgets(
                authority, scheduled.spentAt(now), now, scheduled.counting().admittedAt());
        List<BrakeTrip> trips = new ArrayList<>(budgets.trips());
        Payment.Review approval = scheduled.reviews().decision();
        if (approval == null) {
            ApprovalRules.aboveThreshold(authority.limits(), scheduled.terms().money())
                    .ifPresent(trips::add);
            coolingOff(authority, now).ifPresent(trips::add);
        } else if (awaitsFirstApproval(scheduled, authority, now)
                || !ApprovalRules.mayStillApprove(authority.controls(), approval.by(), now)) {
            trips.add(ApprovalRules.lapsed(approval.by()));
        } else {
            trips.replaceAll(trip -> trip.with(BrakeTrip.Action.CONTINUE));
        }
        return new Screening(authority, trips, scheduled.similarTo(), budgets);
    }

    /** Screens a held payment that a person approves. The approval overrides every hold, and no refusal. */
    Screening screenApproved(Payment held, Payment.Review approval, Instant sendAt) {
        AuthorityCheck.Authority authority = authorize(held.terms(), approval.at());
        RefusalException.throwIf(objectionToApprover(approval.by(), authority, approval.at()));
        if (awaitsFirstApproval(held, authority, approval.at())) {
            throw new RefusalException(ApprovalRules.needsSecondApproval());
        }
        BudgetMeter.Check budgets = checkBudgets(
                authority, held.spentAt(sendAt), approval.at(), held.counting().admittedAt());
        return new Screening(authority, budgets.trips(), held.similarTo(), budgets);
    }

    /** Two approvals are needed if they were when the payment was held, or are now. */
    boolean awaitsFirstApproval(Payment held, AuthorityCheck.Authority authority, Instant now) {
        Payment.Hold hold = requireNonNull(held.reviews().hold());
        boolean needsTwo = hold.approvalsNeeded() > 1
                || authority.limits().needsTwoApprovals(held.terms().money());
        return needsTwo
                && (hold.firstApproval() == null
                        || !ApprovalRules.mayStillApprove(
                                authority.controls(), hold.firstApproval().by(), now));
    }

    Optional<BrakeTrip> objectionToApprover(String approver, AuthorityCheck.Authority authority, Instant now) {
        return Optional.ofNullable(authority.payee())
                .flatMap(payee -> ApprovalRules.choseTheAccount(
                        authority.controls(),
                        approver,
                        payee,
                        authority.rail(),
                        payeeSettings.periodFor(authority.caller()),
                        now));
    }

    void reportExceeded(Screening screening) {
        meter.reportExceeded(screening.budgets());
    }

    /** A refusal rolls its transaction back, so the event about a budget that caused it needs one of its own. */
    void reportRefusal(Spend spend, List<BrakeTrip> trips) {
        if (trips.stream().anyMatch(trip -> trip.name().startsWith(BudgetMeter.TRIP_PREFIX))) {
            transactions.run(() -> meter.reportExceeded(meter.check(meter.lockControls(), List.of(spend))));
        }
    }

    private AuthorityCheck.Authority authorize(PaymentTerms terms, Instant now) {
        AuthorityCheck.Authority authority = authorityCheck.require(meter.lockControls(), terms);
        if (terms.kind() == PaymentKind.CHARGE
                && !terms.byBank()
                && !authority.caller().isLocal()) {
            RefusalException.throwIf(LimitRules.declines(
                    payments.countDeclined(terms.caller(), terms.payer(), now.minus(LimitRules.DECLINES_WITHIN))));
        }
        return authority;
    }

    private Optional<Copy> copyOf(PaymentOrder order, Caller caller, Instant due, Instant now) {
        // A rollback refunds each charge once, so its refunds of equal charges are not copies.
        if (order.purpose() == PaymentOrder.Purpose.ROLLBACK) {
            return Optional.empty();
        }
        InvoiceCopies.Copy invoice = invoices.find(order.terms(), now).orElse(null);
        if (invoice != null) {
            PaymentTerms theirs = payments.get(invoice.paymentId()).terms();
            // The id of another customer's payment is neither shown nor stored.
            Payment.Similar earlier = order.scope() == null || order.scope().includes(theirs.payer())
                    ? new Payment.Similar(invoice.paymentId(), theirs.caller())
                    : null;
            return Optional.of(new Copy(
                    earlier,
                    CopyRules.invoice(
                            invoice.certain(), earlier == null ? null : earlier.idFor(caller), invoice.reason())));
        }
        Duration window = caller.powers().duplicateWindow();
        boolean withHeld = !window.isZero() || order.purpose() == PaymentOrder.Purpose.PREVIEW;
        return duplicates
                .similarTo(order.terms(), due, window.isZero() ? REPORTING_WINDOW : window, now, withHeld)
                .map(match -> new Copy(
                        match.payment(),
                        window.isZero()
                                ? null
                                : CopyRules.payment(
                                        match.waitingAsCopy(), match.payment().idFor(caller), window)));
    }

    /** The amount counts when the payment is sent. The payment itself counts now, unless it has been counted already. */
    private BudgetMeter.Check checkBudgets(
            AuthorityCheck.Authority authority, Spend whenSent, Instant now, @Nullable Instant admittedAt) {
        BudgetMeter.Check budgets = meter.check(
                authority.controls(),
                admittedAt != null
                        ? List.of(whenSent.amountOnly())
                        : whenSent.at().equals(now)
                                ? List.of(whenSent)
                                : List.of(whenSent.madeAt(now).countOnly(), whenSent.amountOnly()));
        for (BrakeTrip trip : budgets.trips()) {
            if (trip.action() == BrakeTrip.Action.STOP) {
                throw new RefusalException(ErrorCode.POLICY_DENIED, trip.reason(), null, budgets.trips());
            }
        }
        return budgets;
    }

    private static boolean holds(BrakeTrip trip) {
        return trip.action() == BrakeTrip.Action.ESCALATE;
    }
}
