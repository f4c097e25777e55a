package dev.paymentagent.agent.language;

import dev.paymentagent.agent.amounts.IcuData;
import java.math.BigDecimal;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** English numbers in words. */
final class NumberWords {

    private static final Map<String, Integer> SMALL =
            IcuData.englishWordsFor(IntStream.range(0, 100).filter(number -> number <= 20 || number % 10 == 0));
    private static final Map<String, Integer> POWERS =
            Map.of("hundred", 2, "thousand", 3, "grand", 3, "million", 6, "billion", 9, "trillion", 12);
    private static final Map<String, Integer> SHORT_POWERS = Map.of("k", 3, "m", 6, "mn", 6, "bn", 9);
    private static final Phrases FRACTION = new Phrases("half|quarter of? a? million|billion");

    private NumberWords() {}

    /** A value, and the index of the first token after it. */
    record Spelled(BigDecimal value, int end) {}

    static boolean contains(String word) {
        // "Grand" is a number only after another one.
        return SMALL.containsKey(word) || (POWERS.containsKey(word) && !word.equals("grand"));
    }

    static boolean isScale(String word) {
        return POWERS.containsKey(word) || SHORT_POWERS.containsKey(word);
    }

    /** The power of ten by which a token multiplies the digits before it; 0 if it does not. */
    static int power(Token token) {
        // A lone "m" may be an initial.
        return token.is("m") && !token.attached()
                ? 0
                : POWERS.getOrDefault(token.word(), SHORT_POWERS.getOrDefault(token.word(), 0));
    }

    /** Reads the longest well-formed number at the index: "twelve fifty" is 12, with "fifty" left over. */
    static @Nullable Spelled read(Tokens tokens, int index) {
        int fraction = FRACTION.lengthAt(tokens, index);
        if (fraction > 0) {
            BigDecimal share = new BigDecimal(tokens.at(index).is("half") ? "0.5" : "0.25");
            return new Spelled(share.movePointRight(power(tokens.at(index + fraction - 1))), index + fraction);
        }
        Spelled total = null;
        int previousPower = Integer.MAX_VALUE;
        for (Spelled group = hundreds(tokens, index); group != null; group = hundreds(tokens, next(tokens, total))) {
            int power = power(tokens.at(group.end()));
            BigDecimal value = group.value().movePointRight(power);
            if (value.precision() > previousPower) {
                break;
            }
            total = new Spelled(total == null ? value : total.value().add(value), group.end() + Math.min(power, 1));
            previousPower = power;
            if (power == 0) {
                break;
            }
        }
        return total;
    }

    private static @Nullable Spelled hundreds(Tokens tokens, int index) {
        boolean article = tokens.at(index).is("a")
                && POWERS.containsKey(tokens.at(index + 1).word());
        Spelled head = article ? new Spelled(BigDecimal.ONE, index + 1) : tens(tokens, index);
        if (head == null || !tokens.at(head.end()).is("hundred")) {
            return head;
        }
        Spelled hundreds = new Spelled(head.value().movePointRight(2), head.end() + 1);
        Spelled rest = tens(tokens, next(tokens, hundreds));
        return rest == null ? hundreds : new Spelled(hundreds.value().add(rest.value()), rest.end());
    }

    private static @Nullable Spelled tens(Tokens tokens, int index) {
        Integer first = SMALL.get(tokens.at(index).word());
        if (first == null) {
            return null;
        }
        int second = SMALL.getOrDefault(tokens.at(index + 1).word(), 0);
        return first >= 20 && second >= 1 && second <= 9
                ? new Spelled(BigDecimal.valueOf((long) first + second), index + 2)
                : new Spelled(BigDecimal.valueOf(first), index + 1);
    }

    private static int next(Tokens tokens, Spelled part) {
        return part.end() + (tokens.at(part.end()).is("and") ? 1 : 0);
    }
}
