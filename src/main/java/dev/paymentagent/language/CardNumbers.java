package dev.paymentagent.language;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Keeps card numbers out of what is stored or sent anywhere. One in ten long numbers passes a card's checksum by
 * chance, so only a number that is plainly given as a card is refused. Any other is masked.
 */
public final class CardNumbers {

    static final String MASK = "[number]";

    /** How many characters away a word can be and still describe a number. */
    private static final int MAX_DISTANCE = 24;

    private static final int LONGEST_AMOUNT = 8;
    private static final int SHORTEST = 13;
    private static final int LONGEST = 19;
    private static final Pattern OWN_ID = Pattern.compile("\\b(?:pay|run)_[a-z0-9]{26}\\b");
    private static final Pattern DIGITS = Pattern.compile("\\p{Nd}+");
    /** Digits, with whatever people put between the groups of a card. Commas are included, so that no amount is split. */
    private static final Pattern RUN =
            Pattern.compile("\\p{Nd}++(?:(?:[\\s\\p{Z}\\p{Cf}\\p{Pd}._/−．·]++|[,'])\\p{Nd}++)*+");

    private static final Pattern LEADING_AMOUNT = Pattern.compile("(?<=\\p{Sc})[\\d.,]++ (?!\\d{1,3}(?!\\d))");
    private static final Pattern CARD_GROUPS =
            Pattern.compile("\\b(?:\\d{4} \\d{4} \\d{4} \\d+|\\d{4} \\d{6} \\d{4,5}|\\d{8} \\d{8})\\b");
    private static final Pattern LISTED_GROUPS =
            Pattern.compile("\\b\\d{4}(?:(?:[,;] ?\\d{4}){3}|[,;] ?\\d{6}[,;] ?\\d{5})\\b");
    private static final Pattern CARD_WORD = Pattern.compile(
            "(?i)\\b(?:cards?|cc|pan|visa|mastercard|maestro|amex|discover|credit|debit|cv[cv]2?|exp|expiry|expires|karte|carte|tarjeta)\\b");
    private static final Pattern PAYING_WITH =
            Pattern.compile("(?i)\\b(?:with|using|use|via|by|from|on|to|charge)\\W*$");

    /** Issuer prefixes, each with the lengths that its scheme uses. */
    private static final Pattern ISSUED = Pattern.compile(String.join(
            "|",
            "4(?:\\d{12}|\\d{15}|\\d{18})", // Visa
            "(?:5[1-5]|2[2-7]|8[12])\\d{14}", // Mastercard, Mir, RuPay
            "3[47]\\d{13}", // American Express
            "3[0689]\\d{12,17}", // Diners Club
            "35\\d{14,17}", // JCB
            "(?:5[06-8]|6\\d)\\d{11,17}")); // Maestro, Discover, UnionPay

    private CardNumbers() {}

    /** Whether the words before such digits, or just after them, say that they are a card to pay with. */
    public static boolean givenAsCardIn(String text) {
        return listedBesideCardWord(text)
                || candidates(text).stream()
                        .anyMatch(run -> isBesideCardWord(text, run)
                                || PAYING_WITH.matcher(before(text, run)).find());
    }

    /** Groups with commas between them are usually a list of orders, so they count only beside a word such as "card". */
    private static boolean listedBesideCardWord(String text) {
        return LISTED_GROUPS
                .matcher(text)
                .results()
                .anyMatch(list -> isCard(String.join("", groupsOf(list.group()))) && isBesideCardWord(text, list));
    }

    private static boolean isBesideCardWord(String text, MatchResult run) {
        String after = text.substring(run.end(), Math.min(text.length(), run.end() + MAX_DISTANCE));
        return CARD_WORD.matcher(before(text, run) + " " + after).find();
    }

    private static String before(String text, MatchResult run) {
        return text.substring(Math.max(0, run.start() - MAX_DISTANCE), run.start());
    }

    /** Whether digits are laid out like a card number. This is for values that cannot be masked, such as a reference. */
    public static boolean writtenAsCardIn(String text) {
        return givenAsCardIn(text)
                || candidates(text).stream()
                        .map(run -> groupsOf(run.group()))
                        .anyMatch(groups -> groups.stream().anyMatch(group -> group.length() > SHORTEST)
                                || (groups.size() == 1 && !isBarcode(groups.get(0)))
                                || CARD_GROUPS.matcher(String.join(" ", groups)).find());
    }

    /** Masks each run of digits that might hold a card number. An amount at either end stays visible. */
    static String mask(String text) {
        StringBuilder masked = new StringBuilder();
        int copied = 0;
        for (MatchResult run : candidates(text)) {
            Matcher leading =
                    LEADING_AMOUNT.matcher(text).region(run.start(), run.end()).useTransparentBounds(true);
            int start = leading.lookingAt() ? leading.end() : run.start();
            int end = Redaction.beforeAnyAmount(text, start, run.end());
            // The digits that stay visible must be too few to be a card number.
            boolean safe = end > start
                    && digitsIn(text.substring(run.start(), start) + text.substring(end, run.end())) <= LONGEST_AMOUNT;
            masked.append(text, copied, safe ? start : run.start()).append(MASK);
            copied = safe ? end : run.end();
        }
        return masked.append(text, copied, text.length()).toString();
    }

    private static List<MatchResult> candidates(String text) {
        if (digitsIn(text) < SHORTEST) {
            return List.of();
        }
        String searched =
                OWN_ID.matcher(text).replaceAll(id -> "x".repeat(id.group().length()));
        return RUN.matcher(searched)
                .results()
                .filter(run -> Stream.of(run.group().split("[,']")).anyMatch(CardNumbers::holdsCard))
                .toList();
    }

    private static boolean holdsCard(String run) {
        List<String> groups = groupsOf(run);
        return IntStream.range(0, groups.size())
                .anyMatch(last -> endsWithCard(groups.subList(0, last + 1)) || runsIntoOtherDigits(groups.get(last)));
    }

    private static List<String> groupsOf(String run) {
        return DIGITS.matcher(run).results().map(group -> ascii(group.group())).toList();
    }

    private static long digitsIn(String text) {
        return text.codePoints().filter(Character::isDigit).count();
    }

    /** EAN-13, whose check digit differs from a card's. */
    private static boolean isBarcode(String number) {
        int checksum = IntStream.range(0, number.length())
                .map(i -> (number.charAt(i) - '0') * (1 + 2 * (i % 2)))
                .sum();
        return number.length() == SHORTEST && checksum % 10 == 0;
    }

    private static boolean endsWithCard(List<String> groups) {
        StringBuilder number = new StringBuilder();
        for (int i = groups.size() - 1; i >= 0 && number.length() < LONGEST; i--) {
            if (isCard(number.insert(0, groups.get(i)).toString())) {
                return true;
            }
        }
        return false;
    }

    /** A card of the usual lengths with an expiry, a CVC or an amount typed straight before or after it. */
    private static boolean runsIntoOtherDigits(String group) {
        int length = group.length();
        return length > 16
                && (isCard(group.substring(0, 15))
                        || isCard(group.substring(0, 16))
                        || isCard(group.substring(length - 15))
                        || isCard(group.substring(length - 16)));
    }

    private static boolean isCard(String number) {
        if (number.length() < SHORTEST || !ISSUED.matcher(number).matches()) {
            return false;
        }
        int luhn = 0;
        for (int i = 0; i < number.length(); i++) {
            int digit = (number.charAt(number.length() - 1 - i) - '0') * (1 + i % 2);
            luhn += digit / 10 + digit % 10;
        }
        return luhn % 10 == 0;
    }

    private static String ascii(String digits) {
        StringBuilder ascii = new StringBuilder();
        digits.codePoints().forEach(c -> ascii.append(Character.digit(c, 10)));
        return ascii.toString();
    }
}
