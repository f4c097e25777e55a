package dev.paymentagent.payment;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.regex.Pattern;

/** Compares IBANs and other identifiers as people write them. */
public final class BankAccounts {

    private static final Pattern IBAN = Pattern.compile("[A-Z]{2}\\d{2}[A-Z\\d]{11,30}");

    private BankAccounts() {}

    /** Without case, spaces or punctuation. */
    public static String compact(String identifier) {
        return identifier.toUpperCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]+", "");
    }

    /** Whether the identifier is in the text as whole words, whatever separates its characters. */
    public static boolean standsIn(String text, String identifier) {
        String spaced =
                compact(identifier).codePoints().mapToObj(Character::toString).collect(joining("[\\h./-]{0,2}"));
        return Pattern.compile("(?iu)(?<![\\p{L}\\p{N}])" + spaced + "(?![\\p{L}\\p{N}])")
                .matcher(text)
                .find();
    }

    /** Whether it has an IBAN's form. Its check digits may still be wrong. */
    public static boolean looksLikeIban(String compact) {
        return IBAN.matcher(compact).matches();
    }

    public static boolean hasValidCheckDigits(String compact) {
        int remainder = 0;
        for (int i = 0; i < compact.length(); i++) {
            int value = Character.digit(compact.charAt((i + 4) % compact.length()), 36);
            remainder = (remainder * (value < 10 ? 10 : 100) + value) % 97;
        }
        return remainder == 1;
    }
}
