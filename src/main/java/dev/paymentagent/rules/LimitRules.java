package dev.paymentagent.rules;

import dev.paymentagent.caller.Limits;
import dev.paymentagent.payment.Money;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** The rules about how much a caller may pay, and how much it may leave waiting. */
public final class LimitRules {
    public static final Duration DECLINES_WITHIN = Duration.ofDays(1);
    private static final int MAX_DECLINES = 5;

    private LimitRules() {}

    /**
     * The currency must have limits, and the amount must be within the one for a single payment.
     *
     * @param capped false for a refund to which only the list of currencies applies
     */
    public static Optional<BrakeTrip> forOnePayment(Map<String, Limits> byCurrency, boolean capped, Money money) {
        Limits limits = byCurrency.get(money.currency().getCurrencyCode());
        if (limits == null) {
            String enabled = String.join(", ", new TreeSet<>(byCurrency.keySet()));
            String reason = money.currency() + " is not enabled. "
                    + (enabled.isEmpty()
                            ? "This caller has no limits in any currency."
                            : "The enabled currencies are " + enabled + ".");
            return Optional.of(Rule.CURRENCY.refuses(money.currency(), enabled, reason));
        }
        return Rule.PER_PAYMENT.refusesUnless(
                !capped || !money.exceeds(limits.perPayment()),
                money.amount(),
                limits.perPayment(),
                money + " is above the limit of " + limits.perPayment() + " for one payment.");
    }

    /** @param spent the day's total without this payment */
    public static Optional<BrakeTrip> forOneDay(Limits limits, Money money, BigDecimal spent) {
        return Rule.PER_DAY.refusesUnless(
                !money.exceeds(limits.perDay().subtract(spent)),
                spent.add(money.amount()),
                limits.perDay(),
                money + " would pass the daily limit of " + limits.perDay() + ". Pending payments count towards it.");
    }

    public static BrakeTrip overRefundable(Money money, Money refundable) {
        return Rule.REFUNDABLE.refuses(
                money.amount(),
                refundable.amount(),
                refundable
                        + " of that payment can be refunded. Only a succeeded charge can be, and pending refunds and disputes count.");
    }

    public static Optional<BrakeTrip> declines(long recent) {
        return room(
                Rule.DECLINES,
                recent,
                MAX_DECLINES,
                "This payer was declined %d times in the last 24 hours, so it is not tried again yet.");
    }

    public static Optional<BrakeTrip> scheduled(long existing, int most) {
        return room(
                Rule.SCHEDULED,
                existing,
                most,
                "This caller already has %d scheduled payments, which is the most that it may have.");
    }

    public static Optional<BrakeTrip> held(long existing, int most) {
        return room(
                Rule.HELD,
                existing,
                most,
                "This payment needs approval, and this caller already has %d payments that wait for it, which is the most that it may have.");
    }

    public static Optional<BrakeTrip> paused(long existing, int most) {
        return room(
                Rule.PAUSED,
                existing,
                most,
                "This run has spent its budget, and this caller already has %d paused runs, which is the most that it may have.");
    }

    public static Optional<BrakeTrip> abandoned(boolean tooMany) {
        return Rule.ABANDONED.refusesUnless(
                !tooMany,
                "too many",
                "fewer",
                "Too many of this caller's waiting payments and workflow steps have ended unpaid in this hour. It can start no more until the next.");
    }

    private static Optional<BrakeTrip> room(Rule rule, long existing, int most, String reason) {
        return existing < most
                ? Optional.empty()
                : Optional.of(rule.refuses(existing + 1, most, reason.formatted(most)));
    }
}
