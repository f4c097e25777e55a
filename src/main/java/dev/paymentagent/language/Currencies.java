package dev.paymentagent.language;

import dev.paymentagent.language.Token.Kind;
import java.util.Arrays;
import java.util.Currency;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The signs, codes and names of currencies. */
final class Currencies {

    private static final String DOLLARS =
            "USD CAD AUD NZD SGD HKD TWD BBD BMD BND BSD BZD FJD GYD JMD KYD LRD NAD " + "SBD SRD TTD XCD";
    private static final String PESOS = "MXN ARS CLP COP CUP DOP UYU PHP";

    /** Codes that are also words or names count only in capitals. */
    private static final Set<String> WORD_LIKE =
            Set.of("all try top cup pen bob mad gel sos ron mop bam cop rub dop ang yer kes".split(" "));

    private static final Set<String> CENTS = Set.of("cent", "cents", "¢");
    private static final Set<String> PENCE = Set.of("pence", "penny", "p");
    private static final Map<String, Family> CODES = new HashMap<>();
    private static final Map<String, Family> NAMES = new HashMap<>();
    private static final Map<String, Family> DOLLAR_PREFIXES = new HashMap<>();
    private static final Set<String> NATIONALITIES = new HashSet<>(Set.of("american", "aussie"));
    private static final int LONGEST_NAME = 4;

    static {
        for (String country : Locale.getISOCountries()) {
            Currency currency =
                    Currency.getInstance(new Locale.Builder().setRegion(country).build());
            if (currency != null) {
                String name = Names.key(currency.getDisplayName(Locale.ENGLISH));
                Family family = Family.of(currency.getCurrencyCode());
                CODES.put(currency.getCurrencyCode().toLowerCase(Locale.ROOT), family);
                NAMES.put(name, family);
                NAMES.put(name + "s", family);
                if (name.endsWith(" dollar") || name.endsWith(" peso") || name.endsWith(" pound")) {
                    NATIONALITIES.add(name.substring(0, name.lastIndexOf(' ')));
                }
            }
        }
        name(DOLLARS, "$,dollar,dollars,buck,bucks,dolar,dolares,dollari");
        name("USD", "u.s dollars,u.s. dollars,american dollars,united states dollars");
        name("GBP EGP", "£,pound,pounds");
        name("GBP", "quid,sterling,pound sterling,pounds sterling");
        name("JPY CNY", "¥");
        name("JPY", "yen,円");
        name("CNY", "yuan,rmb,renminbi,元");
        name("INR PKR LKR NPR", "rupee,rupees,rs");
        name("? " + PESOS, "peso,pesos");
        name("? CHF XOF XAF", "franc,francs");
        name("? SEK NOK DKK ISK", "kr,krona,kronor,krone,kroner");
        for (String pair : ("€=EUR ₹=INR ₩=KRW ₽=RUB ₺=TRY ₪=ILS ₫=VND ₴=UAH ₦=NGN ₱=PHP ฿=THB ₡=CRC ₭=LAK ₾=GEL "
                        + "₸=KZT ₮=MNT ₲=PYG ₵=GHS ₼=AZN zł=PLN zloty=PLN reais=BRL baht=THB naira=NGN shekels=ILS")
                .split(" ")) {
            name(pair.split("=")[1], pair.split("=")[0]);
        }
        for (String pair :
                "us=USD u.s=USD u.s.=USD c=CAD ca=CAD can=CAD a=AUD au=AUD nz=NZD hk=HKD s=SGD sg=SGD nt=TWD mex=MXN mx=MXN r=BRL"
                        .split(" ")) {
            DOLLAR_PREFIXES.put(pair.split("=")[0], Family.of(pair.split("=")[1]));
        }
    }

    private Currencies() {}

    /**
     * The currencies that share a sign or a name.
     *
     * @param usual the one meant unless the default currency is a member; null if there is no such convention
     */
    record Family(@Nullable Currency usual, Set<Currency> members) {

        /** The usual one's code comes first, or "?" if there is none. */
        static Family of(String codes) {
            List<Currency> members = Arrays.stream(codes.replace("? ", "").split(" "))
                    .map(Currency::getInstance)
                    .toList();
            return new Family(codes.startsWith("?") ? null : members.get(0), Set.copyOf(members));
        }

        @Nullable
        Currency resolve(Currency defaultCurrency) {
            return members.contains(defaultCurrency) ? defaultCurrency : usual;
        }

        /** What an amount marked on both sides is in: "$50 CAD" is in CAD, and "$50 EUR" in nothing. */
        Family narrowedBy(Family other) {
            Family pesos = Objects.requireNonNull(NAMES.get("pesos"));
            boolean fits = members.containsAll(other.members)
                    || (equals(NAMES.get("$")) && pesos.members.containsAll(other.members));
            return fits ? other : other.members.containsAll(members) ? this : new Family(null, Set.of());
        }
    }

    /** A currency as written, and the index of the first token after it. */
    record Mark(Family family, int end) {}

    static boolean isUnit(String word) {
        return NAMES.containsKey(word) || CODES.containsKey(word) || CENTS.contains(word) || PENCE.contains(word);
    }

    static boolean isNationality(String word) {
        return NATIONALITIES.contains(word);
    }

    /** The currencies whose hundredth part the token names, if it names one. */
    static @Nullable Family ofCents(Token token) {
        return CENTS.contains(token.word()) ? NAMES.get("$") : PENCE.contains(token.word()) ? NAMES.get("£") : null;
    }

    /** A mark that can stand before a number: "€", "USD", "HK$", "CAD $". */
    static @Nullable Mark before(Tokens tokens, int index) {
        Token token = tokens.at(index);
        Token next = tokens.at(index + 1);
        if (next.is("$") && token.is(Kind.WORD)) {
            Family family = DOLLAR_PREFIXES.getOrDefault(token.word(), code(token));
            if (next.glued()) {
                return new Mark(family == null ? new Family(null, Set.of()) : family, index + 2);
            }
            boolean possessive = tokens.at(index - 1).is("'");
            return family != null && !possessive && qualifiesDollar(token, tokens.at(index + 2))
                    ? new Mark(family, index + 2)
                    : null;
        }
        boolean sign = token.is(Kind.SIGN) || token.is("rs") || token.is("rmb") || token.is("kr");
        // "Pay BOB 50" names a person.
        Family family = sign ? NAMES.get(token.word()) : token.is("bob") || token.is("ron") ? null : code(token);
        return family == null ? null : new Mark(family, index + (token.is("rs") && next.is(".") ? 2 : 1));
    }

    /** A mark that can stand after a number: "€", "usd", "bucks", "Swiss francs". */
    static @Nullable Mark after(Tokens tokens, int index) {
        Token first = tokens.at(index);
        if (tokens.at(index + 1).is("$") && tokens.at(index + 1).glued() && first.is(Kind.WORD)) {
            return before(tokens, index);
        }
        Family code = code(first);
        Mark longest = code == null ? null : new Mark(code, index + 1);
        String name = first.word();
        for (int end = index + 1; end <= index + LONGEST_NAME; end++) {
            Family family = NAMES.get(name);
            longest = family == null ? longest : new Mark(family, end);
            if (!tokens.at(end).is(Kind.WORD)) {
                break;
            }
            name += " " + tokens.at(end).word();
        }
        return longest;
    }

    /** Tells "US $50" and "hk $ 50" from "pay us $50", "a $50 payment" and "Dana C $50". */
    private static boolean qualifiesDollar(Token word, Token number) {
        if (word.word().length() == 3 && !word.is("can") && !word.is("mex") && !word.is("u.s")) {
            return (DOLLARS + " " + PESOS).contains(word.word().toUpperCase(Locale.ROOT));
        }
        if (word.word().length() == 1) {
            return !word.is("a") && !word.isCapitalised() && !number.glued();
        }
        return word.isUpperCase() || !number.glued() || !(word.is("us") || word.is("can"));
    }

    private static @Nullable Family code(Token token) {
        return WORD_LIKE.contains(token.word()) && !token.isUpperCase() ? null : CODES.get(token.word());
    }

    private static void name(String codes, String names) {
        for (String name : names.split(",")) {
            NAMES.put(name, Family.of(codes));
        }
    }
}
