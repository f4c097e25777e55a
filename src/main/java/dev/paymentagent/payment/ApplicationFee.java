package dev.paymentagent.payment;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.Currency;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What the merchant keeps of each payment to a payee.
 *
 * @param percent of the payment's amount
 * @param fixed an amount to add, by currency code. A currency that is not listed has none
 */
public record ApplicationFee(BigDecimal percent, Map<String, BigDecimal> fixed) {

    public ApplicationFee {
        fixed = Collections.unmodifiableMap(new TreeMap<>(fixed));
    }

    /** The share is rounded down, in the payee's favour, to at most two decimals. Empty if the fee is zero. */
    public Optional<Money> on(Money payment) {
        Currency currency = payment.currency();
        BigDecimal fee = payment.amount()
                .multiply(percent)
                .movePointLeft(2)
                .setScale(Math.min(2, currency.getDefaultFractionDigits()), RoundingMode.DOWN)
                .add(fixed.getOrDefault(currency.getCurrencyCode(), BigDecimal.ZERO));
        return fee.signum() == 0 ? Optional.empty() : Optional.of(new Money(fee, currency));
    }
}
