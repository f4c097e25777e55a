package dev.paymentagent.language;

import java.util.Currency;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** How amounts are written in 34 languages. The build writes the file from ICU's data, so nothing waits for ICU. */
final class Vocabulary {
    static final Vocabulary ALL = new Vocabulary();

    final PhraseTable<Currency> currencies = new PhraseTable<>();
    final PhraseTable<Integer> scales = new PhraseTable<>();
    final Set<Currency> inUse = new HashSet<>();
    final Map<String, SpelledNumbers> languages = new LinkedHashMap<>();
    final SpelledNumbers english = language("en");

    /** The symbols as they are written. A short one in another case is more likely a word. */
    final Set<String> symbols = new HashSet<>();

    private Vocabulary() {
        Map<String, Currency> byCode = new TreeMap<>();
        Currency.getAvailableCurrencies().stream()
                .filter(currency -> currency.getDefaultFractionDigits() >= 0)
                .forEach(currency -> byCode.put(currency.getCurrencyCode(), currency));
        byCode.forEach(currencies::add);
        for (String line : Resources.lines("/vocabulary.tsv")) {
            String[] fields = line.split("\t");
            // The file may have been built on a JDK that knows more currencies.
            Currency currency = byCode.get(fields[3]);
            if (fields[0].equals("scale")) {
                scales.add(fields[2], Integer.valueOf(fields[3]));
            } else if (fields[0].equals("number")) {
                language(fields[1]).pieces.put(fields[2], Long.valueOf(fields[3]));
            } else if (currency != null) {
                currencies.add(fields[2], currency);
                inUse.add(currency);
                (fields[0].equals("name") ? language(fields[1]).currencyNames : symbols).add(fields[2]);
            }
        }
    }

    private SpelledNumbers language(String tag) {
        return languages.computeIfAbsent(tag, any -> new SpelledNumbers());
    }
}
