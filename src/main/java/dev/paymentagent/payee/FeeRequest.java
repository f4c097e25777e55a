package dev.paymentagent.payee;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.json.RequestValues;
import dev.paymentagent.payment.ApplicationFee;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/** An application fee as an operator sends it. With neither part, it is no fee. */
@Schema(description = "What the merchant keeps of each payment. If absent, it stays as it is. `{}` removes it.")
record FeeRequest(
        @Schema(description = "A share of the amount, below 100.")
        @JsonDeserialize(using = RequestValues.ZeroOrMore.class)
        @Nullable
        BigDecimal percent,

        @Schema(description = "An amount to add, by currency code.") @Nullable
        Map<String, BigDecimal> fixed) {

    ApplicationFee toFee() {
        BigDecimal share = requireNonNullElse(percent, BigDecimal.ZERO);
        if (share.compareTo(BigDecimal.valueOf(100)) >= 0 || share.scale() > 4) {
            throw new InvalidInputException("application_fee.percent must be below 100, with at most four decimals");
        }
        Map<String, BigDecimal> amounts = new TreeMap<>();
        requireNonNullElse(fixed, Map.<String, BigDecimal>of()).forEach((code, amount) -> {
            Money money = money(code, amount);
            if (amounts.put(money.currency().getCurrencyCode(), money.amount()) != null) {
                throw new InvalidInputException("application_fee.fixed names " + money.currency() + " twice");
            }
        });
        return new ApplicationFee(share, amounts);
    }

    private static Money money(String code, BigDecimal amount) {
        try {
            return new Money(amount, Money.currency(code));
        } catch (InvalidInputException invalid) {
            throw new InvalidInputException("application_fee.fixed: " + invalid.getMessage());
        }
    }
}
