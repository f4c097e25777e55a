package dev.paymentagent.budget;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.payment.Money;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What has been used of one allowance, and what is left. An amount is null if the budget does not measure it.
 * A client sees its own spending, and does not see what is left for a payee that other callers have paid.
 *
 * @param holder the caller, the payee or the customer. It is absent for a shared allowance, and for the merchant's
 */
record AllowanceResponse(
        @JsonInclude(NON_NULL) @Nullable String holder,
        @Nullable BigDecimal spent,
        @Nullable BigDecimal remaining,
        long count,
        @Nullable Long remainingCount) {

    static AllowanceResponse of(Allowance allowance) {
        boolean hidden = allowance.revealsOthers();
        Money remaining = hidden ? null : allowance.remaining();
        return new AllowanceResponse(
                allowance.holder().equals(SpendingBudget.NOBODY) ? null : allowance.holder(),
                allowance.spent(),
                remaining == null ? null : remaining.amount(),
                allowance.own().payments(),
                hidden ? null : allowance.remainingCount());
    }
}
