package dev.paymentagent.language;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads one language's number words. They are compared without spaces and hyphens. */
final class SpelledNumbers {
    private static final int LONGEST = 120;

    /** The "and" of "mil e quinhentos". It adds nothing. */
    private static final List<String> CONJUNCTIONS = List.of("and", "e", "y", "und", "en", "et", "och", "og");

    final Map<String, Long> pieces = new HashMap<>();
    final Set<String> currencyNames = new HashSet<>();

    SpelledNumbers() {
        CONJUNCTIONS.forEach(word -> pieces.put(word, 0L));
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
}
