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
import dev.paymentagent.support.EnumNames;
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

    /** How far back a similar payment is reported to a caller that has no duplicate window. */
    private static final Duration REPORTING_WINDOW = Duration.ofHours(24);

    /** @param trips those that hold the payment, or only take note of it */
    record Screening(
            Authority authority,
            List<BrakeTrip> trips,
            @Nullable String similarTo,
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
    private final DuplicateFinder duplicates;
    private final InvoiceCopies invoices;
    private final BudgetMeter meter;
    private final PayeeSettings payeeSettings;
    private final Transactions transactions;
    private final ScheduleSettings scheduleSettings;
    private final PaymentRepository payments;

    SpendingControls(
            AuthorityCheck authorityCheck,
            DuplicateFinder duplicates,
            InvoiceCopies invoices,
            BudgetMeter meter,
            PayeeSettings payeeSettings,
            Transactions transactions,
            ScheduleSettings scheduleSettings,
            PaymentRepository payments) {
        this.authorityCheck = authorityCheck;
        this.duplicates = duplicates;
        this.invoices = invoices;
        this.meter = meter;
        this.payeeSettings = payeeSettings;
        this.transactions = transactions;
        this.scheduleSettings = scheduleSettings;
        this.payments = payments;
    }

    /** Screens a new payment. It writes nothing, so a preview uses it too. */
    Screening screen(Submission submission, PaymentTerms terms, Outcome.Payable decided, Instant now) {
        Authority authority = authorityCheck.require(terms);
        List<BrakeTrip> trips = new ArrayList<>();
        if (decided instanceof Outcome.Pay) {
            // The threshold may have been lowered while the agent was deciding.
            PolicyRules.needsApproval(authority.limits(), terms.money()).ifPresent(trips::add);
        }
        coolingOff(authority.payee(), now).ifPresent(trips::add);
        // A rollback refunds each charge once, so its refunds of equal charges are not copies.
        String similarTo = submission.isRollback()
                ? null
                : findCopy(submission, terms, authority.caller().powers().duplicateWindow(), now, trips);
        Schedule schedule = scheduleOf(submission.request(), now);
        if (schedule != null) {
            requireRoomInSchedule(terms.caller());
        }
        BudgetMeter.Check budgets = checkBudgets(terms.spentAt(schedule == null ? now : schedule.start()));
        trips.addAll(budgets.trips());
        return new Screening(authority, trips, similarTo, budgets);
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
        Authority authority = authorityCheck.require(scheduled.terms());
        BudgetMeter.Check budgets = checkBudgets(scheduled.terms().spentAt(now));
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
    Screening screenApproved(Payment held, Instant sendAt) {
        Authority authority = authorityCheck.require(held.terms());
        if (awaitsFirstApproval(held, authority)) {
            throw CommitRefusedException.breaking(
                    PolicyRules.block("second_approval", 1, 2, "Two people must approve this payment."));
        }
        BudgetMeter.Check budgets = checkBudgets(held.terms().spentAt(sendAt));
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

    void reportExceeded(Screening screening) {
        meter.reportExceeded(screening.budgets());
    }

    /** A refusal rolls its transaction back, so the event about a budget that caused it needs one of its own. */
    void reportRefusal(Spend spend, List<BrakeTrip> trips) {
        if (trips.stream().anyMatch(trip -> trip.name().startsWith(BudgetMeter.TRIP_PREFIX))) {
            transactions.run(() -> meter.reportExceeded(meter.check(spend)));
        }
    }

    /** Racing requests may pass the bound by a few. It is there to stop a looping agent. */
    private void requireRoomInSchedule(String caller) {
        int most = scheduleSettings.maxPerCaller();
        if (payments.countScheduled(caller) >= most) {
            throw CommitRefusedException.breaking(PolicyRules.block(
                    "scheduled",
                    most + 1,
                    most,
                    "This caller already has " + most + " scheduled payments, which is the most that it may have."));
        }
    }

    private BudgetMeter.Check checkBudgets(Spend spend) {
        BudgetMeter.Check budgets = meter.check(spend);
        for (BrakeTrip trip : budgets.trips()) {
            if (trip.action() == BrakeTrip.Action.STOP) {
                throw new CommitRefusedException(
                        Outcome.refuse(ErrorCode.POLICY_DENIED, trip.reason()), budgets.trips());
            }
        }
        return budgets;
    }

    private Optional<BrakeTrip> coolingOff(@Nullable PayeeEntry payee, Instant now) {
        if (payee == null) {
            return Optional.empty();
        }
        return payee.coolingOffUntil(payeeSettings, now)
                .map(until -> BrakeTrip.of(
                        "policy:cooling_off",
                        "new_account",
                        requireNonNull(payee.accountSetAt()),
                        IsoDurations.format(payeeSettings.coolingOff()),
                        BrakeTrip.Action.ESCALATE,
                        "The account of " + payee.payee().describe()
                                + " is new or has changed, so payments to it wait for approval until "
                                + until.truncatedTo(ChronoUnit.SECONDS) + "."));
    }

    /** Returns the id of a similar payment, and adds the trip that holds this one if the caller has a window. */
    private @Nullable String findCopy(
            Submission submission, PaymentTerms terms, Duration window, Instant now, List<BrakeTrip> trips) {
        InvoiceCopies.Copy copy = invoices.find(terms, now).orElse(null);
        if (copy != null && copy.certain()) {
            throw duplicate(ErrorCode.DUPLICATE_INVOICE, copy.paymentId(), copy.reason());
        }
        if (copy != null) {
            String reason = copy.reason().formatted(copy.paymentId());
            trips.add(BrakeTrip.of(
                    "policy:duplicate",
                    "similar_invoice",
                    copy.paymentId(),
                    "none",
                    BrakeTrip.Action.ESCALATE,
                    reason));
            return copy.paymentId();
        }
        DuplicateFinder.Similar similar = duplicates
                .similarSince(
                        terms,
                        now.minus(window.isZero() ? REPORTING_WINDOW : window),
                        !window.isZero() || submission.origin().entrance() == Entrance.PREVIEW)
                .orElse(null);
        if (similar == null) {
            return null;
        }
        String earlier = similar.paymentId();
        if (!window.isZero()) {
            if (similar.waitingAsCopy()) {
                throw duplicate(
                        ErrorCode.DUPLICATE_PAYMENT,
                        earlier,
                        "A copy of this payment, %s, already awaits approval. Wait for it, or withdraw it.");
            }
            trips.add(BrakeTrip.of(
                    "policy:duplicate",
                    "similar_payment",
                    earlier,
                    IsoDurations.format(window),
                    BrakeTrip.Action.ESCALATE,
                    "It has the same payer, payee and amount as payment " + earlier + "."));
        }
        return earlier;
    }

    private static CommitRefusedException duplicate(ErrorCode code, String earlierId, String message) {
        String reason = message.formatted(earlierId);
        BrakeTrip trip =
                BrakeTrip.of("policy:duplicate", EnumNames.of(code), earlierId, "none", BrakeTrip.Action.STOP, reason);
        return new CommitRefusedException(new Outcome.Refuse(code, reason, null, earlierId), List.of(trip));
    }
}
