package dev.paymentagent.language;

import java.math.BigDecimal;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * An amount as a text states it, exactly: it may be zero, huge, or too precise for its currency.
 *
 * @param currency the one the text names, with {@code $} and "dollars" resolved; null for a bare number
 */
public record Amount(BigDecimal value, @Nullable Currency currency) {

    /** With no trailing zeros and no exponent, so that equal amounts are equal records. */
    Amount normalized() {
        return new Amount(new BigDecimal(value.stripTrailingZeros().toPlainString()), currency);
    }

    public Currency currencyOr(Currency defaultCurrency) {
        return currency == null ? defaultCurrency : currency;
    }
}
