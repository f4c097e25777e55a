package dev.paymentagent.language;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Corrects one slip of the finger in the few words that most orders use. */
final class Misspellings {
    private static final Pattern WORD = Pattern.compile("\\b[A-Za-z]{4,9}\\b");
    private static final Map<String, Pattern> SLIPS = Stream.of(
                    "transfer", "payment", "dollars", "send", "want", "would", "please")
            .collect(Collectors.toMap(word -> word, Misspellings::slipsOf));

    private Misspellings() {}

    /** A capitalised word may be a name, so it is corrected only to "transfer". A word of {@code name} is never changed. */
    static String corrected(String text, String name) {
        return WORD.matcher(text)
                .replaceAll(typed -> SLIPS.entrySet().stream()
                        .filter(meant -> meant.getValue().matcher(typed.group()).matches())
                        .map(Map.Entry::getKey)
                        .filter(meant -> (meant.equals("transfer")
                                        || Character.isLowerCase(typed.group().charAt(0)))
                                && !Names.mentions(name, typed.group()))
                        .findFirst()
                        .orElse(typed.group()));
    }

    /** Two swapped letters. In a long word, also one letter that is added, left out or changed. */
    private static Pattern slipsOf(String word) {
        List<String> slips = new ArrayList<>();
        for (int at = 1; at < word.length() - 1; at++) {
            slips.add(word.substring(0, at) + word.charAt(at + 1) + word.charAt(at) + word.substring(at + 2));
            if (word.length() > 6) {
                slips.add(word.substring(0, at) + "(?:.?|." + word.charAt(at) + ")" + word.substring(at + 1));
            }
        }
        return Pattern.compile("(?i)(?!" + word + "$)(?:" + String.join("|", slips) + ")");
    }
}
