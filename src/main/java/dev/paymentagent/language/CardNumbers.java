package dev.paymentagent.language;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spots card numbers, so that a text holding one can be refused before it is stored or sent anywhere. */
public final class CardNumbers {

    private static final int SHORTEST = 13;
    private static final int LONGEST = 19;
    private static final Pattern OWN_ID = Pattern.compile("\\b(?:pay|run)_[a-z0-9]{26}\\b");
    private static final Pattern DIGITS = Pattern.compile("\\p{Nd}+");
    private static final Pattern SEPARATOR = Pattern.compile("[\\s\\p{Z}\\p{Cf}\\p{Pd}._/−．·]+");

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

    public static boolean foundIn(String text) {
        String searched = OWN_ID.matcher(text).replaceAll("id");
        Matcher digits = DIGITS.matcher(searched);
        Matcher separator = SEPARATOR.matcher(searched);
        List<String> groups = new ArrayList<>();
        int gapStart = 0;
        while (digits.find()) {
            if (!separator.region(gapStart, digits.start()).matches()) {
                groups.clear();
            }
            gapStart = digits.end();
            String group = ascii(digits.group());
            groups.add(group);
            if (endsWithCard(groups) || runsIntoOtherDigits(group)) {
                return true;
            }
        }
        return false;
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
