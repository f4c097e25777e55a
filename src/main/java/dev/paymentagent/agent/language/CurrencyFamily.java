package dev.paymentagent.agent.language;

import java.util.Arrays;
import java.util.Currency;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The currencies that share a sign or a name.
 *
 * @param usual the one that is meant, unless the default currency is a member. Null if no member is the usual one
 */
record CurrencyFamily(@Nullable Currency usual, Set<Currency> members) {

    static final CurrencyFamily UNKNOWN = new CurrencyFamily(null, Set.of());
    static final String DOLLAR_CODES =
            "USD CAD AUD NZD SGD HKD TWD BBD BMD BND BSD BZD FJD GYD JMD KYD LRD NAD SBD SRD TTD XCD";
    static final CurrencyFamily DOLLARS = of(DOLLAR_CODES);
    static final CurrencyFamily PESOS = anyOf("MXN ARS CLP COP CUP DOP UYU PHP");
    static final CurrencyFamily POUNDS = of("GBP EGP");

    /** A family whose first code is the usual meaning. */
    static CurrencyFamily of(String codes) {
        return new CurrencyFamily(
                Currency.getInstance(codes.substring(0, 3)), anyOf(codes).members());
    }

    /** A family with no usual meaning. */
    static CurrencyFamily anyOf(String codes) {
        return new CurrencyFamily(
                null,
                Set.copyOf(Arrays.stream(codes.split(" "))
                        .map(Currency::getInstance)
                        .toList()));
    }

    @Nullable
    Currency resolve(Currency defaultCurrency) {
        return members.contains(defaultCurrency) ? defaultCurrency : usual;
    }

    boolean usesDollarSign() {
        return DOLLARS.members.containsAll(members) || PESOS.members.containsAll(members);
    }

    /** Combines two marks on one amount. "$50 CAD" is in CAD, and the currency of "$50 EUR" is unknown. */
    CurrencyFamily narrowedBy(CurrencyFamily other) {
        if (members.containsAll(other.members) || (equals(DOLLARS) && other.usesDollarSign())) {
            return other;
        }
        return other.members.containsAll(members) ? this : UNKNOWN;
    }
}
