package dev.paymentagent.budget;

import dev.paymentagent.payment.Money;
import dev.paymentagent.rules.BrakeTrip;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Currency;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One holder's use of a budget in its present window.
 *
 * @param own the part of {@code used} that belongs to the caller who is paying or asking
 */
record Allowance(SpendingBudget budget, String holder, Usage used, Usage own) {

    Allowance(SpendingBudget budget, String holder, Usage used) {
        this(budget, holder, used, used);
    }

    /** Whether what is left would tell the caller what others have paid to a payee. */
    boolean revealsOthers() {
        return (budget.each() == SpendingBudget.Each.PAYEE || budget.payees() != null) && !used.equals(own);
    }

    Allowance with(Spend spend) {
        return new Allowance(budget, holder, used.plus(Usage.of(spend)), own.plus(Usage.of(spend)));
    }

    /** The caller's own spending. Null if the budget has no currency. */
    @Nullable
    BigDecimal spent() {
        Currency currency = budget.currency();
        return currency == null ? null : BigDecimal.valueOf(own.minorUnits(), currency.getDefaultFractionDigits());
    }

    @Nullable
    Money remaining() {
        Money max = budget.maxAmount();
        return max == null ? null : Money.ofMinor(Math.max(0, max.minorUnits() - used.minorUnits()), max.currency());
    }

    @Nullable
    Long remainingCount() {
        return budget.maxCount() == null ? null : Math.max(0, budget.maxCount() - used.payments());
    }

    /** The larger of the shares of the amount and of the count that are used, rounded down. */
    long percentUsed() {
        Money maxAmount = budget.maxAmount();
        return Math.max(
                maxAmount == null ? 0 : percent(used.minorUnits(), maxAmount.minorUnits()),
                budget.maxCount() == null ? 0 : percent(used.payments(), budget.maxCount()));
    }

    /** The trip for a payment that does not fit. */
    Optional<BrakeTrip> exceededBy(Spend spend) {
        Allowance after = with(spend);
        Money maxAmount = budget.maxAmount();
        Long maxCount = budget.maxCount();
        if (maxAmount != null && spend.money().minorUnits() > 0 && after.used.minorUnits() > maxAmount.minorUnits()) {
            String left = revealsOthers() ? "is" : "the " + remaining();
            String reason = "%s is more than %s left in the budget %s.".formatted(spend.money(), left, budget.id());
            BigDecimal observed = BigDecimal.valueOf(
                    (revealsOthers() ? after.own : after.used).minorUnits(),
                    maxAmount.amount().scale());
            return Optional.of(trip("max_amount", observed, maxAmount.amount(), reason, spend.at()));
        }
        if (maxCount != null && spend.payments() > 0 && after.used.payments() > maxCount) {
            String reason = "The budget %s has reached its limit on the number of payments, which is %d."
                    .formatted(budget.id(), maxCount);
            return Optional.of(trip("max_count", after.used.payments(), maxCount, reason, spend.at()));
        }
        return Optional.empty();
    }

    private BrakeTrip trip(String trigger, Object observed, Object threshold, String reason, Instant now) {
        BrakeTrip.Action action = switch (budget.whenExceeded()) {
            case DENY -> BrakeTrip.Action.STOP;
            case HOLD -> BrakeTrip.Action.ESCALATE;
            case WATCH -> BrakeTrip.Action.CONTINUE;
        };
        String window = budget.window() instanceof Window.Rolling rolling
                ? " It covers the last " + rolling.text() + "."
                : budget.window()
                        .resetAfter(now, budget.timeZone())
                        .map(reset -> " It starts again at " + reset + ".")
                        .orElse("");
        return BrakeTrip.of(
                BudgetMeter.TRIP_PREFIX + budget.id(), trigger, observed, threshold, action, reason + window);
    }

    private static long percent(long part, long whole) {
        return whole == 0
                ? 100
                : BigInteger.valueOf(part)
                        .multiply(BigInteger.valueOf(100))
                        .divide(BigInteger.valueOf(whole))
                        .longValue();
    }
}
