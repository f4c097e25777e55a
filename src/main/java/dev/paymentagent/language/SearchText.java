package dev.paymentagent.language;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The form in which a payment's labels are stored for searching, and in which the words to search for are compared. */
public final class SearchText {

    private SearchText() {}

    /** Null if there are no labels. A search never has a line break, so it cannot match across two labels. */
    public static @Nullable String of(@Nullable String... labels) {
        String text =
                Arrays.stream(labels).filter(Objects::nonNull).map(Names::key).collect(joining("\n"));
        return text.isEmpty() ? null : text;
    }
}
