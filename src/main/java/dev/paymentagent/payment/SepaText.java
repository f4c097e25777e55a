package dev.paymentagent.payment;

import com.ibm.icu.text.Transliterator;
import java.util.Optional;
import java.util.Set;

/** Writes text in the Latin characters that every SEPA bank must take. */
public final class SepaText {
    public static final int LONGEST_NAME = 70;
    public static final int LONGEST_REMITTANCE = 140;

    /** In these countries "ü" is written "ue". Elsewhere it only loses its dots. */
    private static final Set<String> GERMAN = Set.of("DE", "AT", "LI");

    private SepaText() {}

    /** @param country that of the account to which the text belongs */
    public static String of(String text, String country, int longest) {
        String latin = text.matches("\\p{ASCII}*")
                ? text
                : Transliterator.getInstance("Any-Latin; " + (GERMAN.contains(country) ? "de-ASCII" : "Latin-ASCII"))
                        .transliterate(text.replace("€", "EUR").replaceAll("\\p{Cf}", ""));
        String allowed = latin.replace('&', '+')
                .replace('_', '-')
                .replaceAll("[^A-Za-z0-9/?:().,'+-]+", " ")
                .strip();
        return allowed.substring(0, Math.min(allowed.length(), longest)).strip();
    }

    /** The compact form of the text, if it is an ISO 11649 creditor reference such as RF18 5390 0754 7034. */
    public static Optional<String> creditorReference(String text) {
        return Optional.of(BankAccounts.compact(text))
                .filter(compact ->
                        compact.matches("RF\\d\\d[A-Z0-9]{1,21}") && BankAccounts.hasValidCheckDigits(compact));
    }
}
