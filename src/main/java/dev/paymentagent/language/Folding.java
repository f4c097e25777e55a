package dev.paymentagent.language;

import java.text.Normalizer;

/** Removes differences of case, accent and width. Each character stays one character, so positions do not move. */
public final class Folding {

    private Folding() {}

    public static String of(String text) {
        char[] folded = text.toCharArray();
        for (int i = 0; i < folded.length; i++) {
            folded[i] = Character.toLowerCase(folded[i] < 0x80 ? folded[i] : plain(folded[i]));
        }
        return new String(folded).replace('\t', ' ');
    }

    /** Folded, and without spaces and hyphens. */
    public static String squeezed(String words) {
        return of(words).replace(" ", "").replace("-", "");
    }

    /** Whether a word may start or end before this index. In a script that has no spaces, it may do so anywhere. */
    static boolean isWordBoundary(String text, int index) {
        return !isSpacedLetter(text, index - 1) || !isSpacedLetter(text, index);
    }

    static boolean isSpacedLetter(String text, int index) {
        if (index < 0 || index >= text.length()) {
            return false;
        }
        char c = text.charAt(index);
        if (c < 0x80) {
            return Character.isLetter(c);
        }
        return switch (Character.UnicodeScript.of(c)) {
            case HAN, HIRAGANA, KATAKANA, HANGUL, THAI, LAO, KHMER, MYANMAR -> false;
            default -> Character.isAlphabetic(c);
        };
    }

    private static char plain(char c) {
        if (Character.isDigit(c)) {
            return Character.forDigit(Character.digit(c, 10), 10);
        }
        return switch (Character.getType(c)) {
            case Character.SPACE_SEPARATOR -> ' ';
            // A direction override can make "05" look like "50". It is kept, so that the amount is not read.
            case Character.FORMAT -> c == 0x202D || c == 0x202E ? c : ' ';
            case Character.DASH_PUNCTUATION -> '-';
            // The compatibility form of "²" is "2", which would change a number.
            case Character.OTHER_NUMBER -> c;
            default ->
                switch (c) {
                    case '‘', '’', 'ʼ' -> '\'';
                    case '−' -> '-';
                    default -> withoutAccents(c);
                };
        };
    }

    private static char withoutAccents(char c) {
        String parts = Normalizer.normalize(String.valueOf(c), Normalizer.Form.NFKD);
        return parts.chars().skip(1).allMatch(part -> part >= 0x300 && part <= 0x36F) ? parts.charAt(0) : c;
    }
}
