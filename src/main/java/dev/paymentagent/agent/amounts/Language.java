package dev.paymentagent.agent.amounts;

import com.ibm.icu.text.CompactDecimalFormat;
import com.ibm.icu.text.CurrencyDisplayNames;
import com.ibm.icu.text.PluralRules;
import com.ibm.icu.util.ULocale;
import java.math.BigDecimal;
import java.util.Currency;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** One language's words for currencies and for large numbers, from ICU's data. */
final class Language {

    private static final int HIGHEST_POWER = 12;

    private Language() {}

    /** English comes first, so its readings are offered first. The others are those that ICU can spell numbers in. */
    static List<ULocale> all() {
        Stream<ULocale> others = Stream.of(ULocale.getAvailableLocales())
                .filter(locale -> locale.getName().equals(locale.getLanguage()) && SpelledNumbers.hasRulesFor(locale));
        return Stream.concat(Stream.of(ULocale.ENGLISH, new ULocale("en_IN"), new ULocale("pt_PT")), others)
                .distinct()
                .toList();
    }

    /** Whole names such as "francs suisses", and their nouns alone, such as "francs". */
    static Map<String, Set<Currency>> currencyNames(ULocale locale) {
        CurrencyDisplayNames data = CurrencyDisplayNames.getInstance(locale);
        Map<String, Set<Currency>> names = new LinkedHashMap<>();
        for (Currency currency : IcuData.CURRENCIES) {
            String code = currency.getCurrencyCode();
            Stream.concat(
                            Stream.of(data.getName(code)),
                            PluralRules.forLocale(locale).getKeywords().stream()
                                    .sorted()
                                    .map(form -> data.getPluralName(code, form)))
                    .filter(name -> !name.equals(code))
                    .forEach(name -> add(names, Folding.of(name).replaceAll(" *\\(.*", ""), currency));
        }
        // Many names share a noun and few share an adjective, which shows at which end this language puts the noun.
        boolean nounFirst = distinctWords(names.keySet(), true) < distinctWords(names.keySet(), false);
        new LinkedHashMap<>(names).forEach((name, currencies) -> {
            String noun = wordOf(name, nounFirst);
            if (noun.length() >= 3) {
                List.copyOf(currencies).forEach(currency -> add(names, noun, currency));
            }
        });
        return names;
    }

    /** Words such as "millions", "Mio" and "lakh", each with its power of ten. */
    static Map<String, Integer> scales(ULocale locale, CompactDecimalFormat.CompactStyle style) {
        CompactDecimalFormat format = CompactDecimalFormat.getInstance(locale, style);
        Map<String, Integer> powers = new LinkedHashMap<>();
        for (int power = 3; power <= HIGHEST_POWER; power++) {
            // These three take each of a language's usual plural forms.
            for (int digit : new int[] {1, 2, 5}) {
                String written =
                        Folding.of(format.format(BigDecimal.valueOf(digit).movePointRight(power)));
                if (written.matches(digit + " ?[^\\d ,.]\\D*")) {
                    powers.putIfAbsent(written.substring(1).strip(), power);
                }
            }
        }
        return powers;
    }

    private static void add(Map<String, Set<Currency>> names, String name, Currency currency) {
        names.computeIfAbsent(name, any -> new LinkedHashSet<>(2)).add(currency);
    }

    private static long distinctWords(Set<String> names, boolean first) {
        return names.stream().map(name -> wordOf(name, first)).distinct().count();
    }

    private static String wordOf(String name, boolean first) {
        String[] words = name.replace('-', ' ').split(" ", -1);
        return words[first ? 0 : words.length - 1];
    }
}
