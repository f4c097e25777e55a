package dev.paymentagent.agent.language;

import java.util.Locale;

/**
 * One word, number or sign.
 *
 * @param text as written
 * @param word folded for comparison
 * @param attached whether it follows the previous token with no space between
 */
record Token(Kind kind, String text, String word, boolean attached) {

    /** The token before the start of a text, and after its end. */
    static final Token EDGE = new Token(Kind.EDGE, "", "", false);

    /** The {@code word} of a directory name. It has a space, so it equals no real word. */
    private static final String NAME = "a name";

    enum Kind {
        WORD,
        /** Digits, with any separators. */
        NUMBER,
        /** A clock time or a date in digits. */
        TIME,
        /** One of our payment ids. */
        ID,
        /** Any other mix of digits with letters or signs, such as INV-7. */
        CODE,
        /** Punctuation that ends a clause. */
        STOP,
        SIGN,
        /** A whole amount, after its tokens have been merged into one. */
        AMOUNT,
        EDGE;

        private final String slot = "<" + name().toLowerCase(Locale.ROOT) + ">";

        /** How {@link Phrases} write "any token of this kind". */
        String slot() {
            return slot;
        }
    }

    boolean is(Kind other) {
        return kind == other;
    }

    boolean is(String other) {
        return word.equals(other);
    }

    boolean endsClause() {
        return kind == Kind.STOP || kind == Kind.EDGE;
    }

    boolean isNumeric() {
        return kind == Kind.NUMBER || (kind == Kind.WORD && NumberWords.contains(word));
    }

    /** A whole name from the payee directory. No word list matches it, whatever words it is made of. */
    static Token name(String text, boolean attached) {
        return new Token(Kind.WORD, text, NAME, attached);
    }

    boolean isName() {
        return word.equals(NAME);
    }

    boolean isPlaceholder() {
        return kind == Kind.WORD && word.startsWith("[");
    }

    boolean isCapitalised() {
        int first = kind == Kind.WORD ? text.codePointAt(0) : ' ';
        return isName() ? !Character.isLowerCase(first) : Character.isUpperCase(first);
    }

    boolean isUpperCase() {
        return isCapitalised() && text.chars().noneMatch(Character::isLowerCase);
    }
}
