package dev.paymentagent.app;

import com.ibm.icu.text.CompactDecimalFormat.CompactStyle;
import com.ibm.icu.text.CurrencyDisplayNames;
import com.ibm.icu.text.CurrencyMetaInfo;
import com.ibm.icu.util.ULocale;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.Currency;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the file that {@code agent.amounts.Vocabulary} reads. Each line has a kind, a language, words and their meaning. */
public final class VocabularyWriter {
    /** English comes first, so its readings are offered first. */
    private static final String LANGUAGES =
            "en en_IN ar bg cs da de el es fi fr he hi hr hu id it ja ko ms nb nl pl pt pt_PT ro ru sk sl sr sv th tr uk vi zh";

    /** A currency that was replaced after this date is still on recent invoices. */
    private static final long SINCE = Instant.parse("2024-01-01T00:00:00Z").toEpochMilli();

    /** What people write and ICU does not list. */
    private static final String INFORMAL_SYMBOLS =
            "rmb=CNY rs=INR 元=CNY 块=CNY 円=JPY 원=KRW đ=VND kd=KWD ₵=GHS c$=CAD can$=CAD au$=AUD s$=SGD sg$=SGD mex$=MXN лв=BGN Fr=CHF sFr=CHF";

    private static final String INFORMAL_NAMES =
            "quid=GBP,sterling=GBP,pounds sterling=GBP,renminbi=CNY,american dollars=USD,u.s. dollars=USD,united states dollars=USD";

    /** These name a currency in some language, and mean something else in an English order. */
    private static final Set<String> ENGLISH_WORDS = Set.of("sum", "som", "new", "the", "for", "and", "per");

    private final Set<String> lines = new LinkedHashSet<>();
    private final List<Currency> inUse = currenciesOf(null);

    private VocabularyWriter() {}

    /** The one argument is the path of the file. */
    public static void main(String[] arguments) throws IOException {
        VocabularyWriter writer = new VocabularyWriter();
        writer.addSymbols();
        Stream.of(LANGUAGES.split(" ")).map(ULocale::new).forEach(writer::addLanguage);
        writer.addInformalEnglish();
        Files.write(Path.of(arguments[0]), writer.lines);
    }

    private void addSymbols() {
        CurrencyDisplayNames english = CurrencyDisplayNames.getInstance(ULocale.ENGLISH);
        for (Currency currency : inUse) {
            String code = currency.getCurrencyCode();
            add("code", "", code, code);
            add("symbol", "", english.getSymbol(code), code);
            if (english.getNarrowSymbol(code).equals("$")) {
                Stream.of(code + "$", code + " $", english.getSymbol(code).replaceFirst("^(\\w\\w)\\$", "$1 \\$"))
                        .forEach(both -> add("symbol", "", both, code));
            }
        }
        addPairs("symbol", "", INFORMAL_SYMBOLS.split(" "));
        for (ULocale locale : ULocale.getAvailableLocales()) {
            for (Currency own :
                    locale.getCountry().isEmpty() ? List.<Currency>of() : currenciesOf(locale.getCountry())) {
                CurrencyDisplayNames names = CurrencyDisplayNames.getInstance(locale);
                String code = own.getCurrencyCode();
                Stream.of(names.getSymbol(code), names.getNarrowSymbol(code), names.getVariantSymbol(code))
                        .forEach(symbol -> add("symbol", "", symbol.replaceAll("\\p{Cf}", ""), code));
            }
        }
    }

    private void addLanguage(ULocale locale) {
        String language = locale.getLanguage();
        IcuWords.currencyNames(locale, inUse)
                .forEach((name, meant) -> meant.forEach(currency -> {
                    add("name", language, name, currency);
                    // Cyrillic shortens a name to its first three letters, as in "руб".
                    if (name.matches("\\p{IsCyrillic}{5,}")) {
                        add("symbol", "", name.substring(0, 3), currency);
                    }
                }));
        IcuWords.numbers(locale).forEach((word, value) -> add("number", language, word, value));
        Stream.of(CompactStyle.LONG, CompactStyle.SHORT)
                .forEach(style ->
                        IcuWords.scales(locale, style).forEach((word, power) -> add("scale", "", word, power)));
    }

    private void addInformalEnglish() {
        addPairs("name", "en", INFORMAL_NAMES.split(","));
        addPairs("scale", "", "grand=3", "bn=9", "mn=6");
        addPairs("number", "en", "a=1", "grand=1000");
        for (String line : List.copyOf(lines)) {
            if (line.startsWith("name\ten\tdollars\t")) {
                Stream.of("buck", "bucks").forEach(word -> lines.add(line.replace("dollars", word)));
            }
        }
    }

    private void addPairs(String kind, String language, String... pairs) {
        Stream.of(pairs).map(pair -> pair.split("=")).forEach(pair -> add(kind, language, pair[0], pair[1]));
    }

    private void add(String kind, String language, String words, Object meaning) {
        String written = words.strip().replaceFirst("\\.$", "");
        if (!written.isEmpty() && !ENGLISH_WORDS.contains(written)) {
            lines.add(String.join("\t", kind, language, written, meaning.toString()));
        }
    }

    /** @param region null for the whole world */
    private static List<Currency> currenciesOf(@Nullable String region) {
        Set<String> codes = Set.copyOf(CurrencyMetaInfo.getInstance()
                .currencies(CurrencyMetaInfo.CurrencyFilter.onDateRange(SINCE, Long.MAX_VALUE)
                        .withTender()
                        .withRegion(region)));
        return Currency.getAvailableCurrencies().stream()
                .filter(currency ->
                        codes.contains(currency.getCurrencyCode()) && currency.getDefaultFractionDigits() >= 0)
                .sorted(Comparator.comparing(Currency::getCurrencyCode))
                .toList();
    }
}
