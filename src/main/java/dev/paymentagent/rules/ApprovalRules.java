package dev.paymentagent.rules;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerSnapshot;
import dev.paymentagent.caller.Limits;
import dev.paymentagent.caller.Role;
import dev.paymentagent.json.IsoDurations;
import dev.paymentagent.payee.PayeeEntry;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Rail;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** The rules about when a payment waits for a person, and who may then approve it. */
public final class ApprovalRules {

    private ApprovalRules() {}

    public static Optional<BrakeTrip> aboveThreshold(Limits limits, Money money) {
        BigDecimal threshold = limits.holdAbove();
        return money.exceeds(threshold)
                ? Optional.of(Rule.APPROVAL.holds(
                        "above_threshold",
                        money.amount(),
                        threshold,
                        money + " is above the approval threshold of " + threshold + "."))
                : Optional.empty();
    }

    public static Optional<BrakeTrip> coolingOff(PayeeEntry payee, Rail rail, Duration period, Instant now) {
        return payee.coolingOff(rail, period, now)
                .map(change -> Rule.COOLING_OFF.holds(
                        "new_account",
                        change.at(),
                        IsoDurations.format(period),
                        "The account of " + payee.payee().describe()
                                + " is new or has changed, so payments to it wait for approval until "
                                + change.at().plus(period).truncatedTo(ChronoUnit.SECONDS) + "."));
    }

    public static BrakeTrip heldEarlier(String reason) {
        return Rule.APPROVAL.holds("held_earlier", "held", "not held", reason);
    }

    public static BrakeTrip lapsed(String approver) {
        return Rule.APPROVAL.holds(
                "approval_lapsed",
                approver,
                "an active approver",
                "An approver has been suspended or removed since it was approved, or it now needs a second approval.");
    }

    public static BrakeTrip needsSecondApproval() {
        return Rule.SECOND_APPROVAL.refuses(1, 2, "Two people must approve this payment.");
    }

    /** Whoever gave a payee its account may not approve a payment to it in the cooling-off period. The local user stands for everyone. */
    public static Optional<BrakeTrip> choseTheAccount(
            CallerSnapshot callers, String approver, PayeeEntry payee, Rail rail, Duration period, Instant now) {
        return payee.coolingOff(rail, period, now)
                .map(PayeeEntry.AccountChange::by)
                .filter(chooser -> callers.recordedAs(approver)
                        .map(caller -> !caller.mayApprove(chooser))
                        .orElseGet(() -> approver.equals(chooser)))
                .map(
                        chooser -> Rule.COOLING_OFF.refuses(
                                approver,
                                "another person",
                                "You added or changed this payee's account, so another person must approve the first payment to it."));
    }

    /** Groups are only seen in a token, so whoever has a subject is assumed to be in the approvers' group still. */
    public static boolean mayStillApprove(CallerSnapshot callers, String recordedName, Instant now) {
        return callers.recordedAs(recordedName)
                .map(caller -> caller.statusAt(now) == Caller.Status.ACTIVE
                        && (caller.roles().contains(Role.APPROVER)
                                || !caller.subjects().isEmpty()))
                .orElseGet(() -> Caller.isPersonName(recordedName));
    }
}
