package dev.paymentagent.provider.stripe;

import dev.paymentagent.payment.Money;
import java.math.BigDecimal;
import java.util.Currency;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Amounts as Stripe writes them. Its decimals differ from ISO 4217's for ISK, UGX and MGA, by a factor of 100. */
final class StripeAmounts {

    private static final Set<String> NO_DECIMALS = Set.of(
            "BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA", "PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF");
    private static final Set<String> THREE_DECIMALS = Set.of("BHD", "JOD", "KWD", "OMR", "TND");

    private StripeAmounts() {}

    static Optional<String> objectionTo(Money money) {
        int exponent = exponent(money.currency());
        // A three-decimal amount must end in zero.
        int decimals = Math.min(exponent, 2);
        if (money.amount().stripTrailingZeros().scale() > decimals) {
            return Optional.of("Stripe takes %s with %s, and nothing is rounded"
                    .formatted(money.currency(), decimals == 0 ? "no decimals" : "at most 2 decimals"));
        }
        return Optional.empty();
    }

    static long toWire(Money money) {
        return money.amount().movePointRight(exponent(money.currency())).longValueExact();
    }

    /** Stripe takes MGA only in whole units, so a fee in it is rounded down. */
    static long feeToWire(Money fee) {
        return fee.amount().movePointRight(exponent(fee.currency())).longValue();
    }

    static String currencyOnWire(Money money) {
        return money.currency().getCurrencyCode().toLowerCase(Locale.ROOT);
    }

    static Money fromWire(long amount, String currencyCode) {
        Currency currency = Money.currency(currencyCode);
        return new Money(BigDecimal.valueOf(amount, exponent(currency)), currency);
    }

    private static int exponent(Currency currency) {
        if (NO_DECIMALS.contains(currency.getCurrencyCode())) {
            return 0;
        }
        return THREE_DECIMALS.contains(currency.getCurrencyCode()) ? 3 : 2;
    }
}
