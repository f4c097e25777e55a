package dev.paymentagent.agent.language;

import java.util.List;

/** Corrects one slip of the finger in the few words that most orders use. */
final class Misspellings {

    private static final List<String> LONG_WORDS = List.of("transfer", "payment", "dollars");

    /** A changed letter would make another word of these, so only two swapped letters are corrected. */
    private static final List<String> SHORT_WORDS = List.of("send", "want", "would", "please");

    private Misspellings() {}

    /** The word that was meant. A capitalised word may be a name, and is corrected only to "transfer". */
    static String correct(String word, boolean capitalised) {
        for (String meant : LONG_WORDS) {
            // "Payments" and "dollar" are words of their own.
            boolean sameStem = word.startsWith(meant) || (meant.equals("dollars") && word.startsWith("dollar"));
            if (!sameStem
                    && (!capitalised || meant.equals("transfer"))
                    && (isSwapOf(word, meant) || isOneLetterFrom(word, meant))) {
                return meant;
            }
        }
        return capitalised
                ? word
                : SHORT_WORDS.stream()
                        .filter(meant -> isSwapOf(word, meant))
                        .findFirst()
                        .orElse(word);
    }

    private static boolean isSwapOf(String word, String meant) {
        int at = firstDifference(word, meant);
        return at > 0
                && word.length() == meant.length()
                && at + 1 < word.length()
                && word.charAt(at) == meant.charAt(at + 1)
                && word.charAt(at + 1) == meant.charAt(at)
                && word.substring(at + 2).equals(meant.substring(at + 2));
    }

    /** Whether one letter, but not the first, was added, left out or changed. */
    private static boolean isOneLetterFrom(String word, String meant) {
        int at = firstDifference(word, meant);
        int extra = word.length() - meant.length();
        return at > 0
                && at < meant.length()
                && Math.abs(extra) <= 1
                && word.substring(extra < 0 ? at : at + 1).equals(meant.substring(extra > 0 ? at : at + 1));
    }

    private static int firstDifference(String word, String meant) {
        int at = 0;
        while (at < Math.min(word.length(), meant.length()) && word.charAt(at) == meant.charAt(at)) {
            at++;
        }
        return at;
    }
}
