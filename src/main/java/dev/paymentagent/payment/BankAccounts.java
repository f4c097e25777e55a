package dev.paymentagent.payment;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares IBANs and other identifiers as people write them. */
public final class BankAccounts {

    private static final Pattern IBAN = Pattern.compile("[A-Z]{2}\\d{2}[A-Z\\d]{11,30}");

    /** A US or UK account number or bank code, or both, with any of their labels. A US tax number, 12-3456789, is neither. */
    private static final Pattern DOMESTIC = Pattern.compile(
            "(?i)(?!\\d\\d-\\d{7}$)(?=(?:\\D*\\d){6})(?:[\\d\\s/,;:#.-]|routing|aba|sort|code|account|acct|a/c|number|no|bsb)++");

    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");

    private static final int SHORTEST = 6;
    private static final int LONGEST = 40;

    private BankAccounts() {}

    /** Without case, spaces or punctuation. */
    public static String compact(String identifier) {
        return identifier.toUpperCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]+", "");
    }

    /** The compact form of every run of words that could be an identifier which {@link #standsIn} the text. */
    public static Stream<String> possibleIn(String text) {
        List<MatchResult> words = WORD.matcher(text).results().toList();
        return IntStream.range(0, words.size()).boxed().mapMulti((first, found) -> {
            StringBuilder run = new StringBuilder();
            for (int last = first; last < words.size(); last++) {
                run.append(words.get(last).group().toUpperCase(Locale.ROOT));
                if (run.length() > LONGEST
                        || (last > first
                                && words.get(last).start() - words.get(last - 1).end() > 2)) {
                    return;
                }
                if (run.length() >= SHORTEST) {
                    found.accept(run.toString());
                }
            }
        });
    }

    /** Whether the identifier is in the text as whole words, whatever separates its characters. */
    public static boolean standsIn(String text, String identifier) {
        String spaced =
                compact(identifier).codePoints().mapToObj(Character::toString).collect(joining("[\\h./-]{0,2}"));
        return Pattern.compile("(?iu)(?<![\\p{L}\\p{N}])" + spaced + "(?![\\p{L}\\p{N}])")
                .matcher(text)
                .find();
    }

    /**
     * Whether an invoice gives accounts, the payee has one on file, and none of the invoice's is on file.
     *
     * @param accounts IBANs, or account numbers. A number may follow its bank's code and a slash
     */
    public static boolean allDiffer(List<String> accounts, Payee payee) {
        List<String> onFile = Stream.concat(
                        payee.identifiersAndIban().stream(),
                        Stream.ofNullable(payee.account()).filter(account -> !account.contains("_")))
                .filter(identifier -> looksLikeIban(compact(identifier))
                        || DOMESTIC.matcher(identifier).matches())
                .map(BankAccounts::compact)
                .toList();
        return !accounts.isEmpty()
                && !onFile.isEmpty()
                && accounts.stream().noneMatch(account -> isOnFile(account, onFile));
    }

    /** Whether an invoice gives accounts, and none of them is the one that a bank payment would go to. */
    public static boolean allDiffer(List<String> accounts, BankAccount paidTo) {
        return !accounts.isEmpty() && accounts.stream().noneMatch(account -> isOnFile(account, List.of(paidTo.iban())));
    }

    /** An IBAN holds the bank's code, and ends in the number that the account has at home. */
    private static boolean isOnFile(String account, List<String> onFile) {
        String bank = account.substring(0, Math.max(0, account.indexOf('/')));
        String number = account.substring(account.indexOf('/') + 1);
        boolean numberMatches = onFile.stream()
                .anyMatch(known -> known.equals(number)
                        || (Math.min(known.length(), number.length()) >= 6
                                && (known.endsWith(number) || number.endsWith(known))));
        return numberMatches
                && (onFile.equals(List.of(number)) || onFile.stream().anyMatch(known -> known.contains(bank)));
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
