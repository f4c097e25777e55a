package dev.paymentagent.agent.language;

import dev.paymentagent.agent.amounts.IcuData;
import java.util.Currency;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The signs, codes and names of the currencies in use, spelled as {@link Names#key} gives them. */
final class CurrencyNames {

    private static final Map<String, CurrencyFamily> CODES = new HashMap<>();

    /** These two tables start with what people write and ICU does not list. ICU's signs and names are added below. */
    private static final Map<String, CurrencyFamily> NAMES = pairs("""
            ₵=GHS 円=JPY 元=CNY yen=JPY yuan=CNY rmb=CNY renminbi=CNY zł=PLN zloty=PLN reais=BRL baht=THB naira=NGN
            shekels=ILS quid=GBP sterling=GBP""");

    private static final Map<String, CurrencyFamily> BEFORE_DOLLAR_SIGN =
            pairs("us=USD u.s=USD u.s.=USD c=CAD can=CAD au=AUD s=SGD sg=SGD mex=MXN");
    private static final CurrencyFamily CENTS = CurrencyFamily.of(CurrencyFamily.DOLLAR_CODES + " EUR ZAR");
    private static final Map<String, CurrencyFamily> HUNDREDTHS = Map.of(
            "cent", CENTS, "cents", CENTS, "¢", CENTS, "pence", CurrencyFamily.POUNDS, "p", CurrencyFamily.POUNDS);
    private static final Set<String> NATIONALITIES = new HashSet<>(Set.of("american", "aussie", "cdn"));

    static {
        IcuData.CURRENCIES.forEach(CurrencyNames::add);
        name(CurrencyFamily.DOLLARS, "$,dollar,dollars,buck,bucks,dolar,dolares,dollari");
        name(CurrencyFamily.of("USD"), "u.s dollars,u.s. dollars,american dollars,united states dollars,dollars us");
        name(CurrencyFamily.POUNDS, "£,pound,pounds");
        name(CurrencyFamily.of("JPY CNY"), "¥");
        name(CurrencyFamily.of("INR PKR LKR NPR"), "rupee,rupees,rs");
        name(CurrencyFamily.PESOS, "peso,pesos");
        name(CurrencyFamily.anyOf("CHF XOF XAF"), "franc,francs");
        name(CurrencyFamily.anyOf("SEK NOK DKK ISK"), "kr,krona,kronor,krone,kroner");
    }

    private CurrencyNames() {}

    static @Nullable CurrencyFamily code(String word) {
        return CODES.get(word);
    }

    static @Nullable CurrencyFamily signOrName(String words) {
        return NAMES.get(words);
    }

    /** The "HK" of "HK$". */
    static @Nullable CurrencyFamily beforeDollarSign(String word) {
        return BEFORE_DOLLAR_SIGN.get(word);
    }

    /** The currencies whose hundredth part the word names. */
    static @Nullable CurrencyFamily hundredth(String word) {
        return HUNDREDTHS.get(word);
    }

    static boolean isUnit(String word) {
        return NAMES.containsKey(word) || CODES.containsKey(word) || HUNDREDTHS.containsKey(word);
    }

    /** "Canadian", "New Zealand" and the like, which say which dollar, peso or pound is meant. */
    static boolean isNationality(String words) {
        return NATIONALITIES.contains(words);
    }

    private static void add(Currency currency) {
        String code = currency.getCurrencyCode();
        String name = Names.key(IcuData.ENGLISH.getName(code));
        CurrencyFamily family = CurrencyFamily.of(code);
        CODES.put(Names.key(code), family);
        Stream.of(name, name + "s", Names.key(IcuData.ENGLISH.getPluralName(code, "other")))
                .forEach(form -> NAMES.put(form, family));
        String symbol = IcuData.ENGLISH.getSymbol(code);
        if (symbol.matches("\\p{Sc}")) {
            NAMES.put(symbol, family);
        } else if (symbol.endsWith("$")) {
            BEFORE_DOLLAR_SIGN.put(Names.key(symbol.replace("$", "")), family);
        } else if (IcuData.ENGLISH.getNarrowSymbol(code).matches("\\p{Sc}")) {
            NAMES.putIfAbsent(IcuData.ENGLISH.getNarrowSymbol(code), family);
        }
        if (name.endsWith(" dollar") || name.endsWith(" peso") || name.endsWith(" pound")) {
            NATIONALITIES.add(name.substring(0, name.lastIndexOf(' ')));
        }
    }

    private static void name(CurrencyFamily family, String names) {
        for (String name : names.split(",")) {
            NAMES.put(name, family);
        }
    }

    private static Map<String, CurrencyFamily> pairs(String table) {
        Map<String, CurrencyFamily> families = new HashMap<>();
        for (String pair : table.split("\\s+")) {
            families.put(pair.split("=")[0], CurrencyFamily.of(pair.split("=")[1]));
        }
        return families;
    }
}
