package dev.paymentagent.budget;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Currency;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cap on the amount or the number of payments in a window.
 *
 * @param callers null for all
 * @param payees null for all, and for the merchant
 * @param each null if everyone shares one allowance
 * @param currency null if the budget only counts payments, in any currency
 * @param usageId names its running totals
 * @param countedThrough set only on a draft, which binds nobody: the id of the last payment that it has counted
 */
record SpendingBudget(
        String id,
        @Nullable List<String> callers,
        @Nullable List<String> payees,
        @Nullable Each each,
        PaymentKind kind,
        @Nullable Currency currency,
        Window window,
        ZoneId timeZone,
        @Nullable Money maxAmount,
        @Nullable Long maxCount,
        WhenExceeded whenExceeded,
        String usageId,
        @Nullable String countedThrough) {

    /** The holder of a shared allowance, and of the merchant's. */
    static final String NOBODY = "";

    enum Each {
        CALLER,
        PAYEE,
        CUSTOMER
    }

    enum WhenExceeded {
        DENY,
        HOLD,
        WATCH
    }

    /** The budget behind {@code per_day}. Each caller's cap is among its own limits, so this one only counts. */
    static SpendingBudget daily(PaymentKind kind, Currency currency, ZoneId zone) {
        String id = "per_day " + EnumNames.of(kind) + " " + currency;
        return new SpendingBudget(
                id,
                null,
                null,
                Each.CALLER,
                kind,
                currency,
                Window.Calendar.DAY,
                zone,
                null,
                null,
                WhenExceeded.DENY,
                id,
                null);
    }

    boolean binds(String caller) {
        return callers == null || callers.contains(caller);
    }

    boolean isDraft() {
        return countedThrough != null;
    }

    /** Whether several callers can use the same allowance. Each one's part is then counted too. */
    boolean isShared() {
        return each != Each.CALLER && (callers == null || callers.size() > 1);
    }

    boolean covers(Spend spend) {
        return (countedThrough == null || spend.paymentId().compareTo(countedThrough) <= 0)
                && kind == spend.kind()
                && binds(spend.caller())
                && (payees == null || (spend.payee() != null && payees.contains(spend.payee())))
                && (currency == null || currency.equals(spend.money().currency()));
    }

    /** Whose allowance the payment uses. */
    String holderOf(Spend spend) {
        if (each == null) {
            return NOBODY;
        }
        return switch (each) {
            case CALLER -> spend.caller();
            case PAYEE -> requireNonNullElse(spend.payee(), NOBODY);
            case CUSTOMER -> spend.customer();
        };
    }

    Instant periodOf(Instant instant) {
        return window.periodOf(instant, timeZone);
    }

    Instant startAt(Instant now) {
        return window.startAt(now, timeZone);
    }
}
