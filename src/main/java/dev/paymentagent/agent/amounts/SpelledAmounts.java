package dev.paymentagent.agent.amounts;

import dev.paymentagent.agent.amounts.PhraseTable.Match;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds number words that stand before a currency, in any language. */
record SpelledAmounts(CurrencyMarks marks) {

    /** How many characters of number words are looked at. */
    private static final int LONGEST = 100;

    private static final Pattern CENTS = Pattern.compile(" ([\\p{L} -]{2,40}?)(?: [cs]ent\\p{L}*| *(?=[.,;!?]|$))");
    private static final Pattern OF = Pattern.compile(" (?:(?:de|di) |d')$");

    List<AmountSpan> find() {
        String folded = marks.folded();
        List<AmountSpan> found = new ArrayList<>();
        int taken = 0;
        for (int at = 1; at < folded.length(); at++) {
            Match<Currency> mark = at > taken && Folding.isWordBoundary(folded, at) ? marks.at(at) : null;
            AmountSpan span = mark == null ? null : before(mark, taken);
            if (span != null) {
                found.add(span);
                taken = span.end();
            }
        }
        return found;
    }

    /** The longest number that ends at the mark. "To" is 2 in Danish, so a currency's name must be in the number's language. */
    private @Nullable AmountSpan before(Match<Currency> mark, int limit) {
        String folded = marks.folded();
        List<SpelledNumbers> languages = Vocabulary.ALL.spelledNumbers.stream()
                .filter(language -> language.namesCurrency(marks.wordsOf(mark))
                        || marks.isPlain(mark)
                        || !Folding.isSpacedLetter(folded, mark.start()))
                .toList();
        for (int start = Math.max(limit, mark.start() - LONGEST); start < mark.start(); start++) {
            if (!Folding.isWordBoundary(folded, start) || !Character.isLetter(folded.charAt(start))) {
                continue;
            }
            String words = SpelledNumbers.squeeze(
                    OF.matcher(folded.substring(start, mark.start())).replaceFirst(""));
            boolean mayBeOtherWord = marks.isPlain(mark) && words.matches("[a-z]{1,3}");
            for (SpelledNumbers language : mayBeOtherWord ? List.<SpelledNumbers>of() : languages) {
                long value = language.read(words);
                if (value > 0) {
                    return withCents(start, mark, BigDecimal.valueOf(value), languages);
                }
            }
        }
        return null;
    }

    private AmountSpan withCents(int start, Match<Currency> mark, BigDecimal whole, List<SpelledNumbers> languages) {
        Matcher words =
                CENTS.matcher(marks.folded()).region(mark.end(), marks.folded().length());
        long cents = words.lookingAt() ? centsIn(words.group(1), languages) : 0;
        List<Amount> readings = Stream.of(
                        whole.add(BigDecimal.valueOf(cents, 2)).stripTrailingZeros(), whole.stripTrailingZeros())
                .distinct()
                .flatMap(value -> marks.resolve(mark, null).stream().map(currency -> new Amount(value, currency)))
                .toList();
        return new AmountSpan(start, cents > 0 ? words.end() : mark.end(), readings, false);
    }

    /** The words may start with "and". */
    private static long centsIn(String words, List<SpelledNumbers> languages) {
        return Stream.of(words, words.replaceFirst("^\\p{L}{1,3} ", ""))
                .map(SpelledNumbers::squeeze)
                .flatMap(squeezed -> languages.stream().map(language -> language.read(squeezed)))
                .filter(value -> value > 0 && value < 100)
                .findFirst()
                .orElse(0L);
    }
}
