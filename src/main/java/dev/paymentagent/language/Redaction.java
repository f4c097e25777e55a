package dev.paymentagent.language;

import dev.paymentagent.payment.BankAccounts;
import java.util.Currency;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replaces personal data and secrets, which a model need not see, with fixed placeholders. */
public final class Redaction {

    private static final int SHORTEST_PHONE = 8;
    private static final int SHORTEST_IBAN = 15;
    private static final int AMOUNT_LOOKAHEAD = 60;
    private static final String NOT_MID_NUMBER = "(?![\\p{L}\\d]|[.,]\\d)";

    /** Each pattern's first group is the private part. Keys come first, since the others may match inside one. */
    private static final List<Rule> RULES = List.of(
            new Rule("[key]", "\\b((?:[srp]k_(?:live|test)_|whsec_|gh[pousr]_)[\\w-]{4,}+|sk-[\\w-]{8,}+)"),
            new Rule("[key]", "(?i)\\bbearer\\s++((?=[a-z.]*+[\\d_~+/=-]|[\\w.]{20})[\\w.~+/=-]{7,}[\\w=])"),
            new Rule(
                    "[secret]",
                    "(?i)\\b(?:pass(?:wor[dt]|code|phrase)|pwd|kennwort|mot de passe|contraseña)(?:\\s++is\\b:?|\\s*+[:=]|(?=\\s++[^\\s\\d]*+\\d))\\s*+"
                            + "(\"[^\"]{1,80}\"|\\S*[^\\s.,;])"),
            new Rule(
                    "[secret]",
                    "(?i)\\b(?:pin|cv[cv]2?|security code)(?: code| number)?(?:\\s++is)?[\\s:=#]++(\\d{3,8})"
                            + NOT_MID_NUMBER),
            new Rule(
                    "[email]",
                    "(?<![\\p{L}\\d._%+-])(?!(?<=\\d,|\\p{Sc})\\d)"
                            + "([\\p{L}\\d._%+-]++@[\\p{L}\\d-]++(?:\\.\\p{L}[\\p{L}\\d-]*+)++)"),
            new Rule(
                    "[iban]",
                    "(?i)\\b([a-z]{2}\\d{2}(?: ?[a-z\\d]{4}){2,7}(?: ?[a-z\\d]{1,3})?)\\b",
                    Redaction::leadingIban),
            new Rule("[ssn]", "(?<![\\w-])(\\d{3}-\\d{2}-\\d{4})(?!-)" + NOT_MID_NUMBER),
            new Rule(
                    "[ssn]",
                    "(?i)\\b(?:ssn|social security(?: number)?)(?:\\s++is)?[\\s:#]++(\\d{3} ?\\d{2} ?\\d{4})\\b"),
            new Rule(
                    "[phone]",
                    "(?<![\\w+])(\\+[1-9](?:\\d{9,14}+|(?:[ .()-]{0,2}\\d){7,14}))" + NOT_MID_NUMBER,
                    number -> number.length() > SHORTEST_PHONE ? number : ""));

    private Redaction() {}

    public static String apply(String text) {
        String redacted = text;
        String before;
        // A replacement can create a new match beside it. The loop ends, because each pass removes private characters.
        do {
            before = redacted;
            for (Rule rule : RULES) {
                redacted = rule.applyTo(redacted);
            }
            redacted = CardNumbers.mask(redacted);
        } while (!redacted.equals(before));
        return redacted;
    }

    /** Masks only what might be a card number. */
    public static String ofCardNumbers(String text) {
        return CardNumbers.mask(text);
    }

    /** The longest start of the candidate that has valid check digits. The pattern may have matched later words too. */
    private static String leadingIban(String candidate) {
        for (int end = candidate.length(); end >= SHORTEST_IBAN; end = candidate.lastIndexOf(' ', end - 1)) {
            String compact = candidate.substring(0, end).replace(" ", "");
            if (compact.length() >= SHORTEST_IBAN && BankAccounts.hasValidCheckDigits(compact)) {
                return candidate.substring(0, end);
            }
        }
        return "";
    }

    /** @param confirm returns the leading part of a match that is private: empty if none is */
    private record Rule(String placeholder, Pattern pattern, UnaryOperator<String> confirm) {

        Rule(String placeholder, String regex) {
            this(placeholder, regex, UnaryOperator.identity());
        }

        Rule(String placeholder, String regex, UnaryOperator<String> confirm) {
            this(placeholder, Pattern.compile(regex), confirm);
        }

        String applyTo(String text) {
            Matcher match = pattern.matcher(text);
            StringBuilder redacted = new StringBuilder();
            int copied = 0;
            while (match.find()) {
                int start = match.start(1);
                int end = beforeAnyAmount(text, start, match.end(1));
                int length = confirm.apply(text.substring(start, end)).length();
                if (length > 0) {
                    redacted.append(text, copied, start).append(placeholder);
                    copied = start + length;
                }
            }
            return redacted.append(text, copied, text.length()).toString();
        }
    }

    /** The end of a match, moved back before any amount that starts inside it, like the 50 in "+1 202 555 0143 50 USD". */
    static int beforeAnyAmount(String text, int start, int matchEnd) {
        int end = matchEnd;
        while (end > start) {
            int word = Math.max(start, text.lastIndexOf(' ', end - 1) + 1);
            if (AmountScanner.inTable(
                            text.substring(word, Math.min(text.length(), word + AMOUNT_LOOKAHEAD)),
                            Currency.getInstance("USD"))
                    .stream()
                    .noneMatch(amount ->
                            amount.start() == 0 && amount.hasCurrency() && amount.form() == AmountSpan.Form.PLAIN)) {
                break;
            }
            end = Math.max(start, word - 1);
        }
        return end;
    }
}
