package dev.paymentagent.document;

import dev.paymentagent.language.CurrencyMarks;
import dev.paymentagent.language.Folding;
import dev.paymentagent.payment.Money;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Currency;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a printed page says about its currency. No currency on a page does not mean dollars.
 *
 * @param currency null if it is not known
 * @param mark the sign that the page writes, if several currencies share it. Empty if it writes none, and null if it fixes its currency
 * @param likely what to offer if the currency is not known
 */
record PageCurrency(@Nullable Currency currency, @Nullable String mark, List<Currency> likely) {
    private static final Pattern INTRODUCED = PrintedFields.WORDS.pattern("(?:\\b{currency}[ :]*|\\( ?)$");
    private static final Pattern LABELLED = PrintedFields.WORDS.pattern("\\b(?!in\\b){currency}[ :]+([a-z]{3})\\b");
    private static final Map<Currency, Pattern> SUGGESTED_BY = PrintedFields.WORDS.names().stream()
            .filter(list -> list.matches("in-[a-z]{3}"))
            .collect(Collectors.toMap(
                    list -> Money.currency(list.substring(3)),
                    list -> PrintedFields.WORDS.words("{" + list + "}"),
                    (one, other) -> one,
                    LinkedHashMap::new));

    /** A code that is also a word, such as COP, counts after the label "currency". */
    private static List<String> marksIn(String line) {
        Matcher labelled = LABELLED.matcher(Folding.of(line));
        return Stream.concat(
                        labelled.results().map(code -> line.substring(code.start(1), code.end(1))),
                        CurrencyMarks.in(line).stream())
                .toList();
    }

    /** @param marks the currency mark of each amount that has one */
    static PageCurrency of(List<String> lines, List<String> marks, Currency defaultCurrency) {
        Set<Currency> declared = new LinkedHashSet<>();
        Set<Currency> suggested = new LinkedHashSet<>();
        List<String> elsewhere = new ArrayList<>();
        for (String line : lines) {
            for (String mark : marksIn(line)) {
                // The "CAD" of "CAD drawings" and the "RM" of an address are no currencies.
                boolean introduced = !mark.matches("\\p{Alpha}+")
                        || INTRODUCED
                                .matcher(Folding.of(line.substring(0, line.indexOf(mark))))
                                .find()
                        || (" ".repeat(3) + line + " ".repeat(3)).contains("   " + mark + "   ");
                if (CurrencyMarks.sharing(mark).size() == 1 && (introduced || mark.matches("[A-Z]{3}"))) {
                    (introduced ? declared : suggested).addAll(CurrencyMarks.sharing(mark));
                } else if (introduced) {
                    elsewhere.add(mark);
                }
            }
        }
        marks.stream()
                .map(CurrencyMarks::sharing)
                .filter(meant -> meant.size() == 1)
                .forEach(declared::addAll);
        String folded = Folding.of(String.join("\n", lines));
        SUGGESTED_BY.forEach(
                (currency, words) -> suggested.addAll(words.matcher(folded).find() ? Set.of(currency) : Set.of()));
        List<String> written = marks.isEmpty() && declared.isEmpty() ? elsewhere : marks;
        String usual = written.stream()
                .distinct()
                .max(Comparator.comparingInt(mark -> Collections.frequency(written, mark)))
                .orElse("");
        if (!usual.isEmpty()) {
            declared.retainAll(CurrencyMarks.sharing(usual));
            suggested.retainAll(CurrencyMarks.sharing(usual));
        }
        if (declared.size() == 1) {
            return new PageCurrency(declared.iterator().next(), null, List.of());
        }
        List<Currency> meant = CurrencyMarks.namedBy(usual, defaultCurrency);
        List<Currency> likely = Stream.of(declared, suggested, meant)
                .flatMap(Collection::stream)
                .distinct()
                .toList();
        return likely.size() == 1 && !meant.isEmpty()
                ? new PageCurrency(likely.get(0), usual, List.of())
                : new PageCurrency(null, usual, likely);
    }
}
