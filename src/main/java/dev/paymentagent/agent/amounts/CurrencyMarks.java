package dev.paymentagent.agent.amounts;

import dev.paymentagent.agent.amounts.PhraseTable.Match;
import java.util.Collection;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds currency signs, codes and names in one text, and says which currencies they may mean. */
record CurrencyMarks(String text, String folded, Currency defaultCurrency) {

    /** A mark that one of these shares with others, such as "$" or "libras", means this one. */
    private static final List<Currency> USUAL = Stream.of("USD", "GBP", "EUR", "INR", "RUB", "KRW")
            .map(Currency::getInstance)
            .toList();

    /** The mark that ends at the index, or just before it. */
    @Nullable
    Match<Currency> before(int limit, int index) {
        int end = skipBack(index, ' ', 2);
        Match<Currency> mark = Vocabulary.ALL.currencies.endingAt(folded, limit, end);
        if (mark == null && Folding.isSpacedLetter(folded, end - 2) && folded.charAt(end - 1) == '.') {
            mark = Vocabulary.ALL.currencies.endingAt(folded, limit, end - 1);
            // A full stop ends an abbreviation such as "Rs.". After a longer word, it ends the sentence.
            mark = mark != null && mark.end() - mark.start() <= 3 ? mark : null;
        }
        return mark != null && isWrittenAsMark(mark) ? narrowed(mark) : null;
    }

    @Nullable
    Match<Currency> at(int index) {
        Match<Currency> mark = Vocabulary.ALL.currencies.startingAt(folded, index);
        return mark != null && isWrittenAsMark(mark) ? narrowed(mark) : null;
    }

    /** Whether it is a sign, a code or an abbreviation, which may stand before a number as well as after one. */
    boolean isSymbol(Match<Currency> mark) {
        return mark.end() - mark.start() <= 3 || wordsOf(mark).contains("$");
    }

    /** What one amount's marks mean together. "$50 CAD" is in CAD, and "$50 EUR" could be in either. */
    List<Currency> resolve(@Nullable Match<Currency> first, @Nullable Match<Currency> second) {
        if (first == null || second == null) {
            return first != null ? resolve(first.meanings()) : second != null ? resolve(second.meanings()) : List.of();
        }
        List<Currency> shared =
                first.meanings().stream().filter(second.meanings()::contains).toList();
        if (!shared.isEmpty()) {
            return resolve(shared);
        }
        if (isPlain(first) != isPlain(second)) {
            return resolve((isPlain(first) ? first : second).meanings());
        }
        return Stream.concat(resolve(first.meanings()).stream(), resolve(second.meanings()).stream())
                .distinct()
                .toList();
    }

    private List<Currency> resolve(Collection<Currency> meanings) {
        return Stream.concat(Stream.of(defaultCurrency), USUAL.stream())
                .filter(meanings::contains)
                .findFirst()
                .map(List::of)
                .orElseGet(() -> List.copyOf(meanings));
    }

    /** Whether it is a currency sign or an ISO code, and so cannot be an ordinary word. */
    boolean isPlain(Match<Currency> mark) {
        return wordsOf(mark).matches(".*\\p{Sc}.*") || isCode(mark);
    }

    String wordsOf(Match<Currency> mark) {
        return folded.substring(mark.start(), mark.end());
    }

    /** A code means its own currency, even if it is also a word for another in some language. */
    private Match<Currency> narrowed(Match<Currency> mark) {
        return isCode(mark)
                ? new Match<>(
                        mark.start(),
                        mark.end(),
                        Set.of(Currency.getInstance(wordsOf(mark).toUpperCase(Locale.ROOT))))
                : mark;
    }

    private boolean isCode(Match<Currency> mark) {
        return mark.meanings().stream()
                .anyMatch(currency -> currency.getCurrencyCode().equalsIgnoreCase(wordsOf(mark)));
    }

    /** "ALL", "TRY", "R" and "DA" are marks, but "all", "try", "r" and "da" are not. */
    private boolean isWrittenAsMark(Match<Currency> mark) {
        String written = text.substring(mark.start(), mark.end());
        if (!written.matches("[A-Za-z]{1,3}") || written.equals(written.toUpperCase(Locale.ROOT))) {
            return true;
        }
        if (isCode(mark)) {
            return mark.meanings().stream().anyMatch(IcuData.CURRENCIES::contains) && !IcuData.isAlsoAWord(written);
        }
        return written.length() == 3
                || Vocabulary.ALL.symbols.contains(written)
                || (written.length() == 2 && !written.matches("(?i).*[aeiouy].*"));
    }

    private int skipBack(int index, char skipped, int atMost) {
        int at = index;
        while (at > 0 && index - at < atMost && folded.charAt(at - 1) == skipped) {
            at--;
        }
        return at;
    }
}
