package dev.paymentagent.budget;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.payment.Money;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What has been used of one allowance, and what is left. An amount is null if the budget does not measure it.
 *
 * @param holder the caller or the payee. It is absent for a shared allowance, and for the merchant's
 */
public record AllowanceResponse(
        @JsonInclude(NON_NULL) @Nullable String holder,
        @Nullable BigDecimal spent,
        @Nullable BigDecimal remaining,
        long count,
        @Nullable Long remainingCount) {

    static AllowanceResponse of(Allowance allowance) {
        Money remaining = allowance.remaining();
        return new AllowanceResponse(
                allowance.holder().equals(SpendingBudget.NOBODY) ? null : allowance.holder(),
                allowance.spent(),
                remaining == null ? null : remaining.amount(),
                allowance.used().payments(),
                allowance.remainingCount());
    }
}
