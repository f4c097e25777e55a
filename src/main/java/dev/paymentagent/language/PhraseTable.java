package dev.paymentagent.language;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Phrases, each with its meanings in the order in which they were added. It is searched in folded text. */
final class PhraseTable<T> {

    record Match<T>(int start, int end, Set<T> meanings) {}

    private final Map<String, Set<T>> meanings = new HashMap<>();
    private int longest;

    void add(String phrase, T meaning) {
        String key = Folding.of(phrase).strip().replaceFirst("\\.$", "");
        if (!key.isEmpty()) {
            meanings.computeIfAbsent(key, any -> new LinkedHashSet<>(2)).add(meaning);
            longest = Math.max(longest, key.length());
        }
    }

    /** The longest phrase that starts here, as whole words. */
    @Nullable
    Match<T> startingAt(String folded, int start) {
        for (int end = Math.min(folded.length(), start + longest); end > start; end--) {
            Set<T> found = Folding.isWordBoundary(folded, end) ? meanings.get(folded.substring(start, end)) : null;
            if (found != null) {
                return new Match<>(start, end, found);
            }
        }
        return null;
    }

    /** The longest phrase that ends here, as whole words, and starts no earlier than {@code limit}. */
    @Nullable
    Match<T> endingAt(String folded, int limit, int end) {
        for (int start = Math.max(limit, end - longest); start < end; start++) {
            Set<T> found = Folding.isWordBoundary(folded, start) ? meanings.get(folded.substring(start, end)) : null;
            if (found != null) {
                return new Match<>(start, end, found);
            }
        }
        return null;
    }
}
