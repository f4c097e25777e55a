package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.core.PolicyRules;
import dev.paymentagent.budget.BudgetMeter;
import dev.paymentagent.budget.Spend;
import dev.paymentagent.payee.PayeeEntry;
import dev.paymentagent.payee.PayeeSettings;
import dev.paymentagent.payment.Money;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.run.Submission;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.IsoDurations;
import dev.paymentagent.support.database.Transactions;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * The controls that are applied in a payment's own transaction, after the agent has decided, so that no race can get past
 * them. They can hold or refuse a payment, and never release a hold. A refusal is a {@link CommitRefusedException}.
 */
@Component
class SpendingControls {

    static final String CHOSE_THE_ACCOUNT =
            "You added or changed this payee's account, so another person must approve the first payment to it.";

    /** @param trips those that hold the payment, or only take note of it */
    record Screening(
            Authority authority,
            List<BrakeTrip> trips,
            Payment.@Nullable Similar similarTo,
            BudgetMeter.Check budgets) {

        Outcome.Payable applyTo(Outcome.Payable decided) {
            Outcome.Payable outcome = decided;
            for (BrakeTrip trip : trips) {
                if (trip.action() == BrakeTrip.Action.ESCALATE) {
                    outcome = outcome.held(trip.reason());
                }
            }
            return outcome;
        }

        /** Why the payment must wait for a person. Empty if it need not. */
        String holdReason() {
            return trips.stream()
                    .filter(trip -> trip.action() == BrakeTrip.Action.ESCALATE)
                    .map(BrakeTrip::reason)
                    .collect(joining(" "));
        }

        int approvalsNeeded(Money money) {
            return authority.limits().needsTwoApprovals(money) ? 2 : 1;
        }
    }

    private final AuthorityCheck authorityCheck;
    private final BudgetMeter meter;
    private final PayeeSettings payeeSettings;
    private final Transactions transactions;
    private final ScheduleSettings scheduleSettings;
    private final CopyCheck copies;
    private final CallerBounds bounds;

    SpendingControls(
            AuthorityCheck authorityCheck,
            BudgetMeter meter,
            PayeeSettings payeeSettings,
            Transactions transactions,
            ScheduleSettings scheduleSettings,
            CopyCheck copies,
            CallerBounds bounds) {
        this.authorityCheck = authorityCheck;
        this.meter = meter;
        this.payeeSettings = payeeSettings;
        this.transactions = transactions;
        this.scheduleSettings = scheduleSettings;
        this.copies = copies;
        this.bounds = bounds;
    }

    /** Screens a new payment. It writes nothing, so a preview uses it too. */
    Screening screen(String id, Submission submission, PaymentTerms terms, Outcome.Payable decided, Instant now) {
        Authority authority = authorize(terms, now);
        AuthorityCheck.requireExactFields(authority.caller(), submission.request());
        List<BrakeTrip> trips = new ArrayList<>();
        if (decided instanceof Outcome.Pay) {
            // The threshold may have been lowered while the agent was deciding.
            PolicyRules.needsApproval(authority.limits(), terms.money()).ifPresent(trips::add);
        }
        coolingOff(authority, now).ifPresent(trips::add);
        Schedule schedule = scheduleOf(submission.request(), now);
        Instant due = schedule == null ? now : schedule.start();
        Optional<CopyCheck.Copy> copy = copies.find(submission, terms, authority.caller(), due, now);
        copy.map(CopyCheck.Copy::hold).ifPresent(trips::add);
        if (schedule != null) {
            bounds.requireRoomInSchedule(terms.caller());
        }
        BudgetMeter.Check budgets = checkBudgets(terms.spentAt(id, due), now, null);
        trips.addAll(budgets.trips());
        boolean held = decided instanceof Outcome.Hold
                || trips.stream().anyMatch(trip -> trip.action() == BrakeTrip.Action.ESCALATE);
        if (!held && submission.holdReason() != null) {
            trips.add(BrakeTrip.of(
                    "policy:approval",
                    "held_earlier",
                    "held",
                    "not held",
                    BrakeTrip.Action.ESCALATE,
                    submission.holdReason()));
        }
        // The steps of a suspended caller were accepted earlier, so they are not refused for being too many.
        boolean acceptedEarlier =
                submission.holdReason() != null && submission.origin().entrance() == Entrance.WORKFLOW;
        if ((held || submission.holdReason() != null) && !acceptedEarlier) {
            bounds.requireRoomToHold(terms.caller());
        }
        return new Screening(authority, trips, copy.map(CopyCheck.Copy::of).orElse(null), budgets);
    }

    /** Null unless the request has {@code pay_at} or {@code wait_up_to}. */
    @Nullable
    Schedule scheduleOf(AgentRequest request, Instant now) {
        return request.mayWait()
                ? Schedule.starting(
                        now,
                        request.payAt(),
                        requireNonNullElse(request.details().waitUpTo(), scheduleSettings.defaultWait()))
                : null;
    }

    /** Screens a scheduled payment whose time has come. An approval that still stands overrides every hold. */
    Screening screenScheduled(Payment scheduled, Instant now) {
        Authority authority = authorize(scheduled.terms(), now);
        BudgetMeter.Check budgets =
                checkBudgets(scheduled.spentAt(now), now, scheduled.counting().admittedAt());
        List<BrakeTrip> trips = new ArrayList<>(budgets.trips());
        Payment.Review approval = scheduled.review();
        if (approval == null) {
            PolicyRules.needsApproval(authority.limits(), scheduled.terms().money())
                    .ifPresent(trips::add);
        } else if (awaitsFirstApproval(scheduled, authority) || !authorityCheck.mayStillApprove(approval.by())) {
            trips.add(
                    BrakeTrip.of(
                            "policy:approval",
                            "approval_lapsed",
                            approval.by(),
                            "an active approver",
                            BrakeTrip.Action.ESCALATE,
                            "An approver has been suspended or removed since it was approved, or it now needs a second approval."));
        } else {
            trips.replaceAll(trip -> trip.with(BrakeTrip.Action.CONTINUE));
        }
        return new Screening(authority, trips, scheduled.similarTo(), budgets);
    }

    /** Screens a held payment that a person approves. The approval overrides every hold, and no refusal. */
    Screening screenApproved(Payment held, Payment.Review approval, Instant sendAt) {
        Authority authority = authorize(held.terms(), approval.at());
        if (choseTheAccount(approval.by(), authority, approval.at())) {
            throw CommitRefusedException.breaking(
                    PolicyRules.block("cooling_off", approval.by(), "another person", CHOSE_THE_ACCOUNT));
        }
        if (awaitsFirstApproval(held, authority)) {
            throw CommitRefusedException.breaking(
                    PolicyRules.block("second_approval", 1, 2, "Two people must approve this payment."));
        }
        BudgetMeter.Check budgets = checkBudgets(
                held.spentAt(sendAt), approval.at(), held.counting().admittedAt());
        return new Screening(authority, budgets.trips(), held.similarTo(), budgets);
    }

    /** Two approvals are needed if they were when the payment was held, or are now. */
    boolean awaitsFirstApproval(Payment held, Authority authority) {
        Payment.Hold hold = requireNonNull(held.hold());
        boolean needsTwo = hold.approvalsNeeded() > 1
                || authority.limits().needsTwoApprovals(held.terms().money());
        return needsTwo
                && (hold.firstApproval() == null
                        || !authorityCheck.mayStillApprove(hold.firstApproval().by()));
    }

    /** Whether this approver gave the payee an account that is still in its cooling-off period. */
    boolean choseTheAccount(String approver, Authority authority, Instant now) {
        PayeeEntry payee = authority.payee();
        return payee != null
                && payee.coolingOffUntil(payeeSettings.periodFor(authority.caller()), now)
                        .isPresent()
                && !authorityCheck.isAnotherPerson(
                        approver, requireNonNull(payee.accountChange()).by());
    }

    boolean holdsTooMany(String caller) {
        return bounds.holdsTooMany(caller);
    }

    void reportExceeded(Screening screening) {
        meter.reportExceeded(screening.budgets());
    }

    /** A refusal rolls its transaction back, so the event about a budget that caused it needs one of its own. */
    void reportRefusal(Spend spend, List<BrakeTrip> trips) {
        if (trips.stream().anyMatch(trip -> trip.name().startsWith(BudgetMeter.TRIP_PREFIX))) {
            transactions.run(() -> meter.reportExceeded(meter.check(List.of(spend))));
        }
    }

    private Authority authorize(PaymentTerms terms, Instant now) {
        Authority authority = authorityCheck.require(terms);
        bounds.requireFewDeclines(authority.caller(), terms, now);
        return authority;
    }

    /** The amount counts when the payment is sent. The payment itself counts now, unless it has been counted already. */
    private BudgetMeter.Check checkBudgets(Spend whenSent, Instant now, @Nullable Instant admittedAt) {
        BudgetMeter.Check budgets = meter.check(
                admittedAt != null
                        ? List.of(whenSent.amountOnly())
                        : whenSent.at().equals(now)
                                ? List.of(whenSent)
                                : List.of(whenSent.madeAt(now).countOnly(), whenSent.amountOnly()));
        for (BrakeTrip trip : budgets.trips()) {
            if (trip.action() == BrakeTrip.Action.STOP) {
                throw new CommitRefusedException(
                        Outcome.refuse(ErrorCode.POLICY_DENIED, trip.reason()), budgets.trips());
            }
        }
        return budgets;
    }

    private Optional<BrakeTrip> coolingOff(Authority authority, Instant now) {
        PayeeEntry payee = authority.payee();
        Duration period = payeeSettings.periodFor(authority.caller());
        if (payee == null) {
            return Optional.empty();
        }
        return payee.coolingOffUntil(period, now)
                .map(until -> BrakeTrip.of(
                        "policy:cooling_off",
                        "new_account",
                        requireNonNull(payee.accountChange()).at(),
                        IsoDurations.format(period),
                        BrakeTrip.Action.ESCALATE,
                        "The account of " + payee.payee().describe()
                                + " is new or has changed, so payments to it wait for approval until "
                                + until.truncatedTo(ChronoUnit.SECONDS) + "."));
    }
}
