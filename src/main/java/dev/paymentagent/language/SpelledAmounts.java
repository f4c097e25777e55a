package dev.paymentagent.language;

import dev.paymentagent.language.AmountSpan.Form;
import dev.paymentagent.language.PhraseTable.Match;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds number words: before a currency in any language, and by themselves in English. */
record SpelledAmounts(CurrencyMarks marks) {

    /** How many characters of number words are looked at. */
    private static final int LONGEST = 130;

    private static final Pattern CENTS = Pattern.compile(" ([\\p{L} -]{2,40}?)(?:( [cs]ent\\p{L}*)| *(?=[.,;!?]|$))");
    private static final Pattern OF = Pattern.compile(" (?:(?:de|di) |d')$");
    private static final Pattern WORD = Pattern.compile("\\p{L}++");

    /** The amounts that overlap none of those in digits. */
    List<AmountSpan> outside(List<AmountSpan> digits) {
        List<AmountSpan> found = new ArrayList<>();
        int from = 0;
        for (AmountSpan span : digits) {
            findBetween(from, span.start(), found);
            from = span.end();
        }
        findBetween(from, marks.text().length(), found);
        return found;
    }

    private void findBetween(int from, int to, List<AmountSpan> found) {
        int taken = from;
        for (int at = from + 1; at < to; at++) {
            Match<Currency> mark = at > taken && Folding.isWordBoundary(marks.folded(), at) ? marks.at(at) : null;
            AmountSpan span = mark == null || mark.end() > to ? null : before(mark, taken);
            if (span != null) {
                findEnglishNumbers(taken, span.start(), found);
                found.add(span);
                taken = span.end();
            }
        }
        findEnglishNumbers(Math.min(taken, to), to, found);
    }

    /** Reads the longest number at each word. "A" and "one" are more often articles than amounts. */
    private void findEnglishNumbers(int from, int to, List<AmountSpan> found) {
        List<MatchResult> words =
                WORD.matcher(marks.folded()).region(from, to).results().toList();
        SpelledNumbers english = Vocabulary.ALL.english;
        for (int first = 0; first < words.size(); first++) {
            int last = first - 1;
            while (last + 1 < words.size()
                    && last - first < 20
                    && english.pieces.containsKey(words.get(last + 1).group())) {
                last++;
            }
            for (; last >= first; last--) {
                int start = words.get(first).start();
                int end = words.get(last).end();
                long value = english.read(Folding.squeezed(marks.folded().substring(start, end)));
                if (value > 1
                        && !words.get(last).group().equals("a")
                        && !words.get(first).group().equals("grand")) {
                    found.add(numberOrCents(start, end, BigDecimal.valueOf(value)));
                    first = last;
                    break;
                }
            }
        }
    }

    private AmountSpan numberOrCents(int start, int end, BigDecimal value) {
        if (!marks.folded().startsWith(" cents", end)) {
            return new AmountSpan(start, end, List.of(new Amount(value, null).normalized()), "", Form.PLAIN);
        }
        List<Amount> readings = AmountScanner.currenciesOfCents(marks.defaultCurrency()).stream()
                .map(currency -> new Amount(value.movePointLeft(2), currency).normalized())
                .toList();
        return new AmountSpan(
                start, end + " cents".length(), readings, "", readings.size() == 1 ? Form.PLAIN : Form.UNCLEAR);
    }

    /** The longest number that ends at the mark. "To" is 2 in Danish, so a currency's name must be in the number's language. */
    private @Nullable AmountSpan before(Match<Currency> mark, int limit) {
        String folded = marks.folded();
        boolean symbol = marks.isSymbol(mark) && marks.isPlain(mark);
        List<SpelledNumbers> languages = Vocabulary.ALL.languages.values().stream()
                .filter(language -> symbol
                        || language.currencyNames.contains(marks.wordsOf(mark))
                        || !Folding.isSpacedLetter(folded, mark.start()))
                .toList();
        for (int start = Math.max(limit, mark.start() - LONGEST); start < mark.start(); start++) {
            if (!Folding.isWordBoundary(folded, start) || !Character.isLetter(folded.charAt(start))) {
                continue;
            }
            String words = Folding.squeezed(
                    OF.matcher(folded.substring(start, mark.start())).replaceFirst(""));
            for (SpelledNumbers language : languages) {
                boolean english = language.equals(Vocabulary.ALL.english);
                boolean mayBeOtherWord = symbol && words.matches(english ? "a" : "[a-z]{1,3}");
                long value = mayBeOtherWord ? 0 : language.read(words);
                if (value > 0) {
                    return withCents(start, mark, BigDecimal.valueOf(value), languages, english && marks.isPlain(mark));
                }
            }
        }
        return null;
    }

    /** "Eight dollars forty" has two readings, and "eight dollars and forty cents" has one. */
    private AmountSpan withCents(
            int start, Match<Currency> mark, BigDecimal whole, List<SpelledNumbers> languages, boolean english) {
        Matcher words =
                CENTS.matcher(marks.folded()).region(mark.end(), marks.folded().length());
        long cents = words.lookingAt() ? centsIn(words.group(1), languages) : 0;
        List<Amount> readings = Stream.of(whole.add(BigDecimal.valueOf(cents, 2)), whole)
                .map(BigDecimal::stripTrailingZeros)
                .distinct()
                .limit(cents > 0 && words.group(2) != null ? 1 : 2)
                .flatMap(value ->
                        marks.resolve(mark, null).stream().map(currency -> new Amount(value, currency).normalized()))
                .toList();
        Form form = readings.size() > 1 ? Form.UNCLEAR : english ? Form.PLAIN : Form.FOREIGN;
        return new AmountSpan(start, cents > 0 ? words.end() : mark.end(), readings, marks.written(mark), form);
    }

    /** The words may start with "and". */
    private static long centsIn(String words, List<SpelledNumbers> languages) {
        return Stream.of(words, words.replaceFirst("^(?:and|und|con|com|met|et|en|[ey]) ", ""))
                .map(Folding::squeezed)
                .flatMap(squeezed -> languages.stream().map(language -> language.read(squeezed)))
                .filter(value -> value > 0 && value < 100)
                .findFirst()
                .orElse(0L);
    }
}
