package dev.paymentagent.agent.amounts;

import com.ibm.icu.text.CurrencyDisplayNames;
import com.ibm.icu.text.CurrencyMetaInfo;
import com.ibm.icu.text.RuleBasedNumberFormat;
import com.ibm.icu.util.ULocale;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.Currency;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The currencies and the English words in ICU's data. These load quickly, and every instruction needs them. */
public final class IcuData {

    /** A currency that was replaced after this date is still on recent invoices. */
    private static final long SINCE = Instant.parse("2024-01-01T00:00:00Z").toEpochMilli();

    private static final Set<String> KNOWN_TO_JAVA = Currency.getAvailableCurrencies().stream()
            .map(Currency::getCurrencyCode)
            .collect(Collectors.toSet());

    private static final Set<String> WORDS =
            Set.of("all try top cup pen bob mad gel sos ron mop bam cop rub dop ang yer kes".split(" "));

    public static final List<Currency> CURRENCIES = currenciesOf(null).stream()
            .sorted(Comparator.comparing(Currency::getCurrencyCode))
            .toList();

    public static final CurrencyDisplayNames ENGLISH = CurrencyDisplayNames.getInstance(ULocale.ENGLISH);

    private IcuData() {}

    /** Whether an ISO code is also an English word or name, and so counts as a code only in capitals. */
    public static boolean isAlsoAWord(String code) {
        return WORDS.contains(code.toLowerCase(Locale.ROOT));
    }

    /** The English words for these numbers, each with its value. */
    public static Map<String, Integer> englishWordsFor(IntStream numbers) {
        RuleBasedNumberFormat words = new RuleBasedNumberFormat(ULocale.ENGLISH, RuleBasedNumberFormat.SPELLOUT);
        return numbers.boxed()
                .collect(Collectors.toUnmodifiableMap(number -> words.format((long) number), number -> number));
    }

    /** Each symbol that a country writes for its own currency, with the currencies that share it. */
    public static Map<String, Set<Currency>> localSymbols() {
        return LocalSymbols.ALL;
    }

    /** @param region null for the whole world */
    private static List<Currency> currenciesOf(@Nullable String region) {
        CurrencyMetaInfo.CurrencyFilter filter = CurrencyMetaInfo.CurrencyFilter.onDateRange(SINCE, Long.MAX_VALUE)
                .withTender()
                .withRegion(region);
        return CurrencyMetaInfo.getInstance().currencies(filter).stream()
                .filter(KNOWN_TO_JAVA::contains)
                .map(Currency::getInstance)
                .filter(currency -> currency.getDefaultFractionDigits() >= 0)
                .toList();
    }

    /** Reads every locale, so it is loaded only when it is first needed. */
    private static final class LocalSymbols {

        static final Map<String, Set<Currency>> ALL = load();

        private static Map<String, Set<Currency>> load() {
            Map<String, Set<Currency>> symbols = new LinkedHashMap<>();
            for (ULocale locale : ULocale.getAvailableLocales()) {
                for (Currency currency :
                        locale.getCountry().isEmpty() ? List.<Currency>of() : currenciesOf(locale.getCountry())) {
                    CurrencyDisplayNames names = CurrencyDisplayNames.getInstance(locale);
                    String code = currency.getCurrencyCode();
                    Stream.of(names.getSymbol(code), names.getNarrowSymbol(code), names.getVariantSymbol(code))
                            .map(symbol -> symbol.replaceAll("\\p{Cf}", "").replaceFirst("\\.$", ""))
                            .filter(symbol -> !symbol.isEmpty() && !symbol.equals(code))
                            .forEach(symbol -> symbols.computeIfAbsent(symbol, any -> new LinkedHashSet<>())
                                    .add(currency));
                }
            }
            return Collections.unmodifiableMap(symbols);
        }
    }
}
