package dev.paymentagent.language;

import dev.paymentagent.language.PhraseTable.Match;
import dev.paymentagent.payment.Money;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds currency signs, codes and names in one text, and says which currencies they may mean. */
public record CurrencyMarks(String text, String folded, Currency defaultCurrency) {

    /** A mark that one of these shares with others, such as "$" or "libras", means this one. */
    private static final List<Currency> USUAL = Stream.of("USD", "GBP", "EUR", "INR", "JPY", "RUB", "KRW")
            .map(Currency::getInstance)
            .toList();

    /** These codes are also English words or names, so they count only in capitals. */
    private static final Pattern ALSO_A_WORD =
            Pattern.compile("(?i)all|try|top|cup|pen|bob|mad|gel|sos|ron|mop|bam|cop|rub|dop|ang|yer|kes");

    /** These abbreviations are no words, so they are as plain as a sign. */
    private static final Pattern WELL_KNOWN = Pattern.compile("(?i)rm|rp|rs|rmb|kč|zł|円|元");

    private static final Pattern SIGN = Pattern.compile("\\p{Sc}");
    private static final Pattern SHORT_WORD = Pattern.compile("[A-Za-z]{1,3}");

    CurrencyMarks(String text, Currency defaultCurrency) {
        this(text, Folding.of(text), defaultCurrency);
    }

    /** What the text means if it is nothing but a currency's sign, code or name. It may be more than one currency. */
    public static List<Currency> namedBy(String text, Currency defaultCurrency) {
        CurrencyMarks marks = new CurrencyMarks(text, defaultCurrency);
        Match<Currency> mark = marks.at(0);
        return mark != null && mark.end() == text.length() ? marks.resolve(mark, null) : List.of();
    }

    /** Every currency that is written with this mark somewhere. */
    public static Set<Currency> sharing(String mark) {
        Match<Currency> found = new CurrencyMarks(mark, USUAL.get(0)).at(0);
        return found == null ? Set.of() : found.meanings();
    }

    /** The signs, the codes and the English names that stand anywhere in a text, with or without a number. */
    public static List<String> in(String text) {
        CurrencyMarks marks = new CurrencyMarks(text, USUAL.get(0));
        List<String> found = new ArrayList<>();
        for (int at = 0; at < text.length(); at++) {
            Match<Currency> mark = Folding.isWordBoundary(marks.folded, at) ? marks.at(at) : null;
            if (mark != null
                    && marks.isPlain(mark)
                    && !ALSO_A_WORD.matcher(marks.written(mark)).matches()) {
                found.add(marks.written(mark));
                at = mark.end() - 1;
            }
        }
        return found;
    }

    /** The symbol that ends at the index, or just before it. */
    @Nullable
    Match<Currency> before(int limit, int index) {
        int end = index;
        while (end > 0 && index - end < 2 && folded.charAt(end - 1) == ' ') {
            end--;
        }
        boolean abbreviated = Folding.isSpacedLetter(folded, end - 2) && folded.charAt(end - 1) == '.';
        Match<Currency> mark = accepted(Vocabulary.ALL.currencies.endingAt(folded, limit, abbreviated ? end - 1 : end));
        // A word before a number is more likely a name, as in "Pay Mark 50".
        return mark != null && (isSymbol(mark) || wordsOf(mark).matches("euros?|doll?ar\\w*")) ? mark : null;
    }

    @Nullable
    Match<Currency> at(int index) {
        return accepted(Vocabulary.ALL.currencies.startingAt(folded, index));
    }

    /** Whether it is a sign, a code or an abbreviation, which may stand before a number as well as after one. */
    boolean isSymbol(Match<Currency> mark) {
        return mark.end() - mark.start() <= 3 || hasSign(mark);
    }

    boolean hasSign(Match<Currency> mark) {
        return SIGN.matcher(wordsOf(mark)).find();
    }

    /** Whether it cannot be an ordinary word of an English text. */
    boolean isPlain(Match<Currency> mark) {
        String words = wordsOf(mark);
        return hasSign(mark)
                || (isCode(mark) && Vocabulary.ALL.inUse.containsAll(mark.meanings()))
                || WELL_KNOWN.matcher(written(mark)).matches()
                || (Vocabulary.ALL.english.currencyNames.contains(words)
                        && words.matches(".* .*|(?:dollar|buck|euro|pound|rupee|peso|franc)s?|quid|sterling|yen|yuan"));
    }

    /** What one amount's marks mean together. "$50 CAD" is in CAD, and "$50 EUR" could be in either. */
    List<Currency> resolve(@Nullable Match<Currency> first, @Nullable Match<Currency> second) {
        List<Match<Currency>> marks =
                Stream.of(first, second).filter(Objects::nonNull).toList();
        if (marks.size() < 2) {
            return marks.isEmpty() ? List.of() : resolve(marks.get(0));
        }
        List<Currency> shared = marks.get(0).meanings().stream()
                .filter(marks.get(1).meanings()::contains)
                .toList();
        return !shared.isEmpty()
                ? usualAmong(shared)
                : marks.stream()
                        .flatMap(mark -> resolve(mark).stream())
                        .distinct()
                        .toList();
    }

    /** Where the default currency is a peso, "$" is that peso to some writers and the US dollar to others. */
    private List<Currency> resolve(Match<Currency> mark) {
        boolean either = wordsOf(mark).equals("$")
                && mark.meanings().contains(defaultCurrency)
                && !sharing("dollars").contains(defaultCurrency);
        // Some languages word the US dollar's name unlike the others, so their plain word for dollars leaves it out.
        boolean dollars = mark.meanings().size() > 5 && sharing("dollars").containsAll(mark.meanings());
        return either
                ? List.of(defaultCurrency, USUAL.get(0))
                : usualAmong(dollars ? sharing("dollars") : mark.meanings());
    }

    private List<Currency> usualAmong(Collection<Currency> meanings) {
        return Stream.concat(Stream.of(defaultCurrency), USUAL.stream())
                .filter(meanings::contains)
                .findFirst()
                .map(List::of)
                .orElseGet(() -> List.copyOf(meanings));
    }

    String wordsOf(Match<Currency> mark) {
        return folded.substring(mark.start(), mark.end());
    }

    String written(Match<Currency> mark) {
        return text.substring(mark.start(), mark.end());
    }

    /** A code means its own currency, even if it is also a word for another in some language. */
    private @Nullable Match<Currency> accepted(@Nullable Match<Currency> mark) {
        if (mark == null || !isWrittenAsMark(mark)) {
            return null;
        }
        return isCode(mark) ? new Match<>(mark.start(), mark.end(), Set.of(Money.currency(wordsOf(mark)))) : mark;
    }

    private boolean isCode(Match<Currency> mark) {
        String words = wordsOf(mark);
        return mark.meanings().stream()
                .anyMatch(currency -> currency.getCurrencyCode().equalsIgnoreCase(words));
    }

    /** "ALL", "TRY", "R" and "DA" are marks, but "all", "try", "r" and "da" are not. */
    private boolean isWrittenAsMark(Match<Currency> mark) {
        String written = written(mark);
        if (!SHORT_WORD.matcher(written).matches() || written.equals(written.toUpperCase(Locale.ROOT))) {
            return true;
        }
        if (isCode(mark)) {
            return mark.meanings().stream().anyMatch(Vocabulary.ALL.inUse::contains)
                    && !ALSO_A_WORD.matcher(written).matches();
        }
        return written.length() == 3
                || Vocabulary.ALL.symbols.contains(written)
                || (written.length() == 2 && !written.matches("(?i).*[aeiouy].*"));
    }
}
