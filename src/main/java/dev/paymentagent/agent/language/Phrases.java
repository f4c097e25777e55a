package dev.paymentagent.agent.language;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A list of phrases to look for, written like {@code "go ahead, pay|send the? <amount>"}.
 *
 * <p>Commas and line ends separate phrases. Each word of a phrase is a slot, and {@code |} separates its choices. A
 * slot that ends in {@code ?} is optional. A name in angle brackets matches any token of that {@link Token.Kind}, and
 * {@code <number>} also matches number words.
 */
final class Phrases {

    private final Map<String, List<List<Slot>>> byFirstWord = new HashMap<>();

    Phrases(String list) {
        for (String phrase : list.strip().split("\\s*[,\\n]\\s*")) {
            List<Slot> slots = Arrays.stream(phrase.split(" +")).map(Slot::of).toList();
            for (String first : slots.get(0).choices()) {
                byFirstWord.computeIfAbsent(first, word -> new ArrayList<>()).add(slots);
            }
        }
    }

    /** The number of tokens in the longest phrase that starts at the index; 0 if none does. */
    int lengthAt(Tokens tokens, int index) {
        Token first = tokens.at(index);
        return Math.max(longest(first.word(), tokens, index), longest(slotOf(first), tokens, index));
    }

    boolean at(Tokens tokens, int index) {
        return lengthAt(tokens, index) > 0;
    }

    /** Whether a phrase starts anywhere from one index up to another. */
    boolean within(Tokens tokens, int from, int to) {
        return IntStream.range(from, to).anyMatch(index -> at(tokens, index));
    }

    boolean in(Tokens tokens) {
        return within(tokens, 0, tokens.size());
    }

    /** The first match as it is written, or null if there is none. */
    @Nullable
    String firstIn(Tokens tokens) {
        return IntStream.range(0, tokens.size())
                .filter(index -> at(tokens, index))
                .mapToObj(index -> tokens.text(index, index + lengthAt(tokens, index)))
                .findFirst()
                .orElse(null);
    }

    private int longest(String key, Tokens tokens, int index) {
        int longest = 0;
        for (List<Slot> phrase : byFirstWord.getOrDefault(key, List.of())) {
            longest = Math.max(longest, length(phrase, tokens, index));
        }
        return longest;
    }

    private static int length(List<Slot> phrase, Tokens tokens, int index) {
        int length = 0;
        for (Slot slot : phrase) {
            Token token = tokens.at(index + length);
            if (slot.choices().contains(token.word()) || slot.choices().contains(slotOf(token))) {
                length++;
            } else if (!slot.optional()) {
                return 0;
            }
        }
        return length;
    }

    private static String slotOf(Token token) {
        return (token.isNumeric() ? Token.Kind.NUMBER : token.kind()).slot();
    }

    private record Slot(Set<String> choices, boolean optional) {

        static Slot of(String written) {
            boolean optional = written.endsWith("?");
            String choices = optional ? written.substring(0, written.length() - 1) : written;
            return new Slot(Set.copyOf(Arrays.asList(choices.split("\\|"))), optional);
        }
    }
}
