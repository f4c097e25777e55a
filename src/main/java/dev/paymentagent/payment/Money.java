package dev.paymentagent.payment;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Currency;
import java.util.Locale;
import java.util.regex.Pattern;

/** An exact amount, never negative, at its currency's scale. Nothing is ever rounded. */
public record Money(BigDecimal amount, Currency currency) {

    // With three decimals, a thousand such amounts still add up inside a long.
    private static final int MAX_WHOLE_DIGITS = 12;
    private static final Pattern DECIMAL = Pattern.compile("[0-9]{1,40}(\\.[0-9]{1,40})?");

    public Money {
        int decimals = currency.getDefaultFractionDigits();
        // Size comes first: rescaling 1e999999999 would exhaust the heap.
        if ((long) amount.precision() - amount.scale() > MAX_WHOLE_DIGITS) {
            throw new InvalidInputException("amount is too large: at most " + MAX_WHOLE_DIGITS + " whole digits");
        }
        if (amount.signum() < 0) {
            throw new InvalidInputException("amount must not be negative");
        }
        if (amount.stripTrailingZeros().scale() > decimals) {
            throw new InvalidInputException(
                    "amount has too many decimals: %s has %d, and nothing is rounded".formatted(currency, decimals));
        }
        amount = amount.stripTrailingZeros().setScale(decimals, RoundingMode.UNNECESSARY);
    }

    public static Money of(String amount, String currencyCode) {
        return new Money(decimal(amount), currency(currencyCode));
    }

    public static Money ofMinor(long minorUnits, Currency currency) {
        return new Money(BigDecimal.valueOf(minorUnits, currency.getDefaultFractionDigits()), currency);
    }

    /** Reads digits with an optional decimal point: no sign, exponent or separators. */
    public static BigDecimal decimal(String text) {
        if (!DECIMAL.matcher(text.strip()).matches()) {
            throw new InvalidInputException("amount must be a positive decimal such as \"50.00\", with no separators");
        }
        return new BigDecimal(text.strip());
    }

    /** Reads an ISO 4217 code in any letter case. */
    public static Currency currency(String code) {
        try {
            Currency currency = Currency.getInstance(code.strip().toUpperCase(Locale.ROOT));
            if (currency.getDefaultFractionDigits() >= 0) {
                return currency;
            }
        } catch (IllegalArgumentException unknown) {
            throw new InvalidInputException("currency must be an ISO 4217 code such as USD");
        }
        throw new InvalidInputException("currency must be money, not a metal or a unit of account");
    }

    public long minorUnits() {
        return amount.unscaledValue().longValueExact();
    }

    public boolean exceeds(BigDecimal limit) {
        return amount.compareTo(limit) > 0;
    }

    public Money minus(Money other) {
        return new Money(amount.subtract(other.amount), currency);
    }

    @Override
    public String toString() {
        return amount.toPlainString() + " " + currency;
    }
}
