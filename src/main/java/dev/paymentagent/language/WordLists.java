package dev.paymentagent.language;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A resource file of words. Each line has a list's name, a colon, and a regular expression in lower case. Lines with the same
 * name are one list, whatever their language. The lists are matched against {@link Folding folded} text.
 */
public final class WordLists {
    /** Finding a character's script is slow, so ASCII is tested first. */
    private static final String LETTER = "[a-zA-Z[\\P{ASCII}&&[\\p{IsLatin}\\p{IsCyrillic}\\p{IsGreek}]]]";

    private static final Pattern OTHER_LIST = Pattern.compile("\\{([a-z-]+)}");

    private static final Pattern NOT_ASCII = Pattern.compile("\\P{ASCII}+");

    private final Map<String, String> lists = new LinkedHashMap<>();

    public WordLists(String resource) {
        for (String line : Resources.lines(resource)) {
            String[] parts = line.split(": ", 2);
            if (parts[0].matches("[a-z-]+")) {
                lists.merge(
                        parts[0],
                        NOT_ASCII.matcher(parts[1]).replaceAll(letters -> Folding.of(letters.group())),
                        (earlier, later) -> earlier + "|" + later);
            }
        }
    }

    public Set<String> names() {
        return lists.keySet();
    }

    /** Compiles an expression that matches whole words. In it, and in the file, {@code {name}} stands for a list. */
    public Pattern words(String expression) {
        return pattern("(?!(?<=%1$s)%1$s)(?:%2$s)(?!(?<=%1$s)%1$s)".formatted(LETTER, expression));
    }

    public Pattern pattern(String expression) {
        return Pattern.compile(expanded(expression));
    }

    private String expanded(String expression) {
        return OTHER_LIST
                .matcher(expression)
                .replaceAll(list -> Matcher.quoteReplacement(
                        "(?:" + expanded(requireNonNull(lists.get(list.group(1)), list.group())) + ")"));
    }
}
