package dev.paymentagent.app;

import com.ibm.icu.text.CompactDecimalFormat;
import com.ibm.icu.text.CurrencyDisplayNames;
import com.ibm.icu.text.PluralRules;
import com.ibm.icu.text.RuleBasedNumberFormat;
import com.ibm.icu.util.ULocale;
import dev.paymentagent.language.Folding;
import java.math.BigDecimal;
import java.util.Currency;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** One language's words for currencies and numbers, from ICU's data. */
final class IcuWords {

    private static final int HIGHEST_POWER = 12;

    private IcuWords() {}

    /** Whole names such as "francs suisses", and their nouns alone, such as "francs". */
    static Map<String, Set<Currency>> currencyNames(ULocale locale, List<Currency> inUse) {
        CurrencyDisplayNames data = CurrencyDisplayNames.getInstance(locale);
        Map<String, Set<Currency>> names = new LinkedHashMap<>();
        for (Currency currency : inUse) {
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

    /** The pieces that numbers are spelled with, found by letting ICU spell small ones. Its own parser is too slow. */
    static Map<String, Long> numbers(ULocale locale) {
        Map<String, Long> pieces = new LinkedHashMap<>();
        RuleBasedNumberFormat format = new RuleBasedNumberFormat(locale, RuleBasedNumberFormat.SPELLOUT);
        for (String rules : format.getRuleSetNames()) {
            if (rules.matches("%spellout-(numbering|cardinal(-(masculine|feminine|neuter|common|reale|n))?)")) {
                learn(pieces, number -> Folding.squeezed(format.format(number, rules)));
            }
        }
        scales(locale, CompactDecimalFormat.CompactStyle.LONG)
                .forEach((word, power) -> pieces.putIfAbsent(Folding.squeezed(word), (long) Math.pow(10, power)));
        // As one piece, "one thousand" would be misread inside "six hundred one thousand".
        Map<String, Long> all = Map.copyOf(pieces);
        pieces.keySet()
                .removeIf(word -> all.entrySet().stream()
                        .anyMatch(one -> one.getValue() == 1
                                && word.startsWith(one.getKey())
                                && all.getOrDefault(word.substring(one.getKey().length()), 0L) == 1000));
        return pieces;
    }

    private static void learn(Map<String, Long> pieces, LongFunction<String> spell) {
        for (long number = 1; number <= 1000; number += number < 100 ? 1 : 100) {
            pieces.putIfAbsent(spell.apply(number), number);
        }
        // A word may change inside a larger number: "cien" becomes "ciento", and "mille" becomes "mila".
        for (long hundreds = 100; hundreds < 1000; hundreds += 100) {
            learnRemainder(pieces, spell.apply(hundreds + 80), "", spell.apply(80), hundreds);
            learnRemainder(pieces, spell.apply(hundreds + 2), "", spell.apply(2), hundreds);
        }
        learnRemainder(pieces, spell.apply(300), spell.apply(3), "", 100);
        learnRemainder(pieces, spell.apply(3000), spell.apply(3), "", 1000);
        learnRemainder(pieces, spell.apply(21_000), spell.apply(21), "", 1000);
        learnRemainder(pieces, spell.apply(80_000), "", spell.apply(1000), 80);
    }

    private static void learnRemainder(Map<String, Long> pieces, String whole, String start, String end, long value) {
        if (whole.startsWith(start) && whole.endsWith(end) && whole.length() > start.length() + end.length()) {
            pieces.putIfAbsent(whole.substring(start.length(), whole.length() - end.length()), value);
        }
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
