package dev.paymentagent.agent.amounts;

import com.ibm.icu.text.RuleBasedNumberFormat;
import com.ibm.icu.util.ULocale;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;

/**
 * Reads one language's number words. Its pieces come from letting ICU spell small numbers, because ICU's own parser is
 * too slow to try in every language. Words are compared without spaces and hyphens.
 */
final class SpelledNumbers {

    private static final int LONGEST = 90;

    /** The "and" of "mil e quinhentos". It adds nothing. */
    private static final List<String> CONJUNCTIONS = List.of("and", "e", "y", "und", "en", "et", "och", "og");

    private final Map<String, Long> pieces = new HashMap<>();
    private final Set<String> currencyNames;

    SpelledNumbers(ULocale locale, Map<String, Integer> scales, Set<String> currencyNames) {
        this.currencyNames = currencyNames;
        RuleBasedNumberFormat format = new RuleBasedNumberFormat(locale, RuleBasedNumberFormat.SPELLOUT);
        for (String rules : format.getRuleSetNames()) {
            if (rules.matches("%spellout-(numbering|cardinal(-(masculine|feminine|neuter|common|reale|n))?)")) {
                learn(number -> squeeze(format.format(number, rules)));
            }
        }
        scales.forEach((word, power) -> pieces.putIfAbsent(
                squeeze(word), BigDecimal.ONE.movePointRight(power).longValue()));
        CONJUNCTIONS.forEach(word -> pieces.putIfAbsent(word, 0L));
    }

    /** ICU spells in English where it has no rules. */
    static boolean hasRulesFor(ULocale locale) {
        return !new RuleBasedNumberFormat(locale, RuleBasedNumberFormat.SPELLOUT)
                .format(21)
                .equals("twenty-one");
    }

    static String squeeze(String words) {
        return Folding.of(words).replace(" ", "").replace("-", "");
    }

    boolean namesCurrency(String folded) {
        return currencyNames.contains(folded);
    }

    /** The value of the whole of some squeezed words, or 0 if they are not a number. */
    long read(String words) {
        return words.length() > LONGEST ? 0 : read(words, 0, 0, 0);
    }

    /** @param group the part below a thousand that has been read since the last large word */
    private long read(String words, int at, long total, long group) {
        if (at == words.length()) {
            return total + group;
        }
        for (int end = words.length(); end > at; end--) {
            Long piece = pieces.get(words.substring(at, end));
            long value = piece == null ? 0 : withPiece(words, end, total, group, piece);
            if (value > 0) {
                return value;
            }
        }
        return 0;
    }

    private long withPiece(String words, int next, long total, long group, long piece) {
        if (piece == 0) {
            boolean joins = total + group >= 100 && next < words.length() && read(words.substring(next)) > 0;
            return joins ? read(words, next, total, group) : 0;
        }
        if (piece >= 1000) {
            long part = Math.max(1, group) * piece;
            return total == 0 || part < lowestPlaceOf(total) ? read(words, next, total + part, 0) : 0;
        }
        if (piece == 100 && group > 0 && group < 100) {
            return read(words, next, total, group * 100);
        }
        return group == 0 || (piece < 100 && group % 100 == 0) ? read(words, next, total, group + piece) : 0;
    }

    private static long lowestPlaceOf(long number) {
        return number % 10 == 0 ? 10 * lowestPlaceOf(number / 10) : 1;
    }

    private void learn(LongFunction<String> spell) {
        for (long number = 1; number <= 1000; number += number < 100 ? 1 : 100) {
            pieces.putIfAbsent(spell.apply(number), number);
        }
        // A word may change inside a larger number: "cien" becomes "ciento", and "mille" becomes "mila".
        for (long hundreds = 100; hundreds < 1000; hundreds += 100) {
            learnRemainder(spell.apply(hundreds + 80), "", spell.apply(80), hundreds);
            learnRemainder(spell.apply(hundreds + 2), "", spell.apply(2), hundreds);
        }
        learnRemainder(spell.apply(300), spell.apply(3), "", 100);
        learnRemainder(spell.apply(3000), spell.apply(3), "", 1000);
        learnRemainder(spell.apply(21_000), spell.apply(21), "", 1000);
        learnRemainder(spell.apply(80_000), "", spell.apply(1000), 80);
    }

    private void learnRemainder(String whole, String start, String end, long value) {
        if (whole.startsWith(start) && whole.endsWith(end) && whole.length() > start.length() + end.length()) {
            pieces.putIfAbsent(whole.substring(start.length(), whole.length() - end.length()), value);
        }
    }
}
