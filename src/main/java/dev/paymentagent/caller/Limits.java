package dev.paymentagent.caller;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.payment.Money;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * One caller's limits in one currency, in major units. A day is a calendar day in the company's time zone.
 *
 * @param secondApprovalAbove null if one approval is always enough
 */
public record Limits(
        BigDecimal perPayment,
        BigDecimal perDay,
        BigDecimal approvalAbove,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable BigDecimal secondApprovalAbove) {

    /** The amount above which at least one person must approve. */
    public BigDecimal holdAbove() {
        return secondApprovalAbove == null ? approvalAbove : approvalAbove.min(secondApprovalAbove);
    }

    public boolean needsTwoApprovals(Money money) {
        return secondApprovalAbove != null && money.exceeds(secondApprovalAbove);
    }
}
