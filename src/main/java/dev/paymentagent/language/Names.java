package dev.paymentagent.language;

import java.text.Normalizer;
import java.util.Collection;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Compares names as people type them. */
public final class Names {

    private static final Pattern MARKS = Pattern.compile("[\\p{M}\\p{Cf}]+");
    private static final Pattern SPACES = Pattern.compile("[\\s\\p{Z}]+");

    private Names() {}

    /** The form in which names are compared: no case, accents, curly quotes or repeated spaces. */
    public static String key(String name) {
        // Going through upper case maps both forms of the German sharp s to "ss".
        String folded = Normalizer.normalize(name, Normalizer.Form.NFKD)
                .toLowerCase(Locale.ROOT)
                .toUpperCase(Locale.ROOT)
                .toLowerCase(Locale.ROOT)
                .replace('ς', 'σ')
                .replace('‘', '\'')
                .replace('’', '\'')
                .replace('ʼ', '\'')
                .replace('“', '"')
                .replace('”', '"');
        String bare = MARKS.matcher(folded).replaceAll(Names::withoutAccents);
        return Normalizer.normalize(SPACES.matcher(bare).replaceAll(" ").strip(), Normalizer.Form.NFC);
    }

    /** Whether the name occurs as whole words. "Dana's" mentions Dana; "Mary-Jane" and "O'Neil" are one word each. */
    public static boolean mentions(String text, String name) {
        String sought = key(name);
        String inWord = "[\\p{L}\\p{N}\\p{M}_]";
        String whole = "(?<!%1$s)(?<!%1$s['-])%2$s(?!%1$s|-\\p{L}|'(?!s\\b)\\p{L})";
        String folded = key(text);
        return !sought.isEmpty()
                && folded.contains(sought)
                && Pattern.compile(whole.formatted(inWord, Pattern.quote(sought)))
                        .matcher(folded)
                        .find();
    }

    /** The first {@code length} characters of every name that a text may mention. The text is in the form of {@link #key}. */
    public static Set<String> possibleStarts(String folded, int length) {
        int[] text = folded.codePoints().toArray();
        Set<String> starts = new HashSet<>();
        for (int from = 0; from < text.length; from++) {
            if (text[from] == ' ' || (from > 0 && Character.isLetterOrDigit(text[from - 1]))) {
                continue;
            }
            for (int to = from + 1; to <= Math.min(text.length, from + length); to++) {
                if (to == from + length || to == text.length || !Character.isLetterOrDigit(text[to])) {
                    starts.add(new String(text, from, to - from));
                }
            }
        }
        return starts;
    }

    public static boolean mentionsAny(String text, Collection<String> names) {
        return names.stream().anyMatch(name -> mentions(text, name));
    }

    public static boolean isOneOf(String name, Collection<String> names) {
        return names.stream().map(Names::key).anyMatch(key(name)::equals);
    }

    /** Drops accents and invisible characters. The marks of scripts such as Devanagari are vowels, and stay. */
    private static String withoutAccents(MatchResult marks) {
        StringBuilder kept = new StringBuilder();
        marks.group()
                .codePoints()
                .filter(c -> c > 0x36F && Character.getType(c) != Character.FORMAT)
                .forEach(kept::appendCodePoint);
        return kept.toString();
    }
}
