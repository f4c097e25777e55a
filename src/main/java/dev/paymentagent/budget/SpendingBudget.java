package dev.paymentagent.budget;

import static java.util.Objects.requireNonNullElse;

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
        WhenExceeded whenExceeded) {

    /** The holder of a shared allowance, and of the merchant's. */
    static final String NOBODY = "";

    enum Each {
        CALLER,
        PAYEE
    }

    enum WhenExceeded {
        DENY,
        HOLD,
        WATCH
    }

    boolean binds(String caller) {
        return callers == null || callers.contains(caller);
    }

    boolean covers(Spend spend) {
        return kind == spend.kind()
                && binds(spend.caller())
                && (payees == null || (spend.payee() != null && payees.contains(spend.payee())))
                && (currency == null || currency.equals(spend.money().currency()));
    }

    /** Whose allowance the payment uses. */
    String holderOf(Spend spend) {
        if (each == null) {
            return NOBODY;
        }
        return each == Each.CALLER ? spend.caller() : requireNonNullElse(spend.payee(), NOBODY);
    }

    Instant periodOf(Instant instant) {
        return window.periodOf(instant, timeZone);
    }

    Instant startAt(Instant now) {
        return window.startAt(now, timeZone);
    }
}
