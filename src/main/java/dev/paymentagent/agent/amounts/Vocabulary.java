package dev.paymentagent.agent.amounts;

import com.ibm.icu.text.CompactDecimalFormat.CompactStyle;
import com.ibm.icu.text.DecimalFormatSymbols;
import com.ibm.icu.util.ULocale;
import java.util.ArrayList;
import java.util.Currency;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** How amounts are written in every language. It takes a while to load, so an order that is read whole never uses it. */
final class Vocabulary {

    /** What people write and ICU does not list. */
    private static final String INFORMAL =
            "bucks=USD buck=USD quid=GBP sterling=GBP rmb=CNY rs=INR 元=CNY 块=CNY 원=KRW đ=VND kd=KWD ₵=GHS c$=CAD can$=CAD au$=AUD s$=SGD mex$=MXN лв=BGN";

    static final Vocabulary ALL = new Vocabulary();

    final PhraseTable<Currency> currencies = new PhraseTable<>();
    final PhraseTable<Integer> scales = new PhraseTable<>();
    final Set<NumberStyle> numberStyles = new LinkedHashSet<>();
    final List<SpelledNumbers> spelledNumbers = new ArrayList<>();

    /** The symbols as they are written. A short one in another case is more likely a word. */
    final Set<String> symbols = new HashSet<>();

    private Vocabulary() {
        for (Currency currency : Currency.getAvailableCurrencies()) {
            if (currency.getDefaultFractionDigits() >= 0) {
                currencies.add(currency.getCurrencyCode(), currency);
            }
        }
        for (Currency currency : IcuData.CURRENCIES) {
            String code = currency.getCurrencyCode();
            addSymbol(IcuData.ENGLISH.getSymbol(code), currency);
            if (IcuData.ENGLISH.getNarrowSymbol(code).equals("$")) {
                Stream.of(code + "$", code + " $", "$ " + code).forEach(both -> currencies.add(both, currency));
            }
        }
        for (String pair : INFORMAL.split(" ")) {
            addSymbol(pair.split("=")[0], Currency.getInstance(pair.split("=")[1]));
        }
        IcuData.localSymbols().forEach((symbol, meant) -> meant.forEach(currency -> addSymbol(symbol, currency)));
        scales.add("grand", 3);
        scales.add("bn", 9);
        Language.all().forEach(this::addLanguage);
        for (ULocale locale : ULocale.getAvailableLocales()) {
            DecimalFormatSymbols written = DecimalFormatSymbols.getInstance(locale);
            NumberStyle.of(written.getDecimalSeparator(), written.getGroupingSeparator())
                    .ifPresent(numberStyles::add);
        }
    }

    private void addSymbol(String symbol, Currency currency) {
        symbols.add(symbol);
        currencies.add(symbol, currency);
    }

    private void addLanguage(ULocale locale) {
        Map<String, Set<Currency>> names = Language.currencyNames(locale);
        names.forEach((name, meant) -> meant.forEach(currency -> {
            currencies.add(name, currency);
            // Cyrillic shortens a name to its first three letters, as in "руб".
            if (name.matches("\\p{IsCyrillic}{5,}")) {
                currencies.add(name.substring(0, 3), currency);
            }
        }));
        Map<String, Integer> longScales = Language.scales(locale, CompactStyle.LONG);
        longScales.forEach(scales::add);
        Language.scales(locale, CompactStyle.SHORT).forEach(scales::add);
        spelledNumbers.add(new SpelledNumbers(locale, longScales, Set.copyOf(names.keySet())));
    }
}
