package dev.paymentagent.language;

import dev.paymentagent.payment.PaymentKind;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the short answers that are no part of an order, such as "yes", "no" and "the second one". */
public final class AnswerReader {
    private static final Pattern YES = whole("{yes}(?:,? (?:please|pay it|pay now|do it|go ahead|now))?");
    private static final Pattern NO = whole("(?:{no}[ ,.!]*)+");
    private static final Pattern MERCHANT = whole("{merchant}");
    private static final Pattern NOW =
            whole("(?:(?:{yes}|no),? )?(?:please )?(?:(?:pay|do|send|refund)(?: it)? )?(?:right )?(?:now|today)");
    private static final Pattern DIRECTION = whole("(?:it'?s |it is )?(?:an? )?(?:new )?(pay|refund)(?:ment)?(?: it)?");
    private static final Pattern EVERYTHING =
            whole("(?:refund )?(?:(?:it )?all(?: of it)?|everything|(?:it |the |a )?{in-full})");
    private static final List<String> ORDINALS =
            List.of("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth");
    private static final List<String> NUMBERS = List.of("one", "two", "three", "four", "five", "six", "seven", "eight");
    private static final Pattern PLACE = whole(
            "(?:(?:{yes}|please|pay|take|pick|choose|use),? )*(?:the )?"
                    + "(?<label>(?:option|choice|number|no\\.) ?#?|#)?(?<place>[1-8]|[a-z]+)(?<ending>st|nd|rd|th)?(?: one| option| choice)?");

    /** @param certain false for a bare number, which may also be an amount */
    public record Place(int index, boolean certain) {}

    private AnswerReader() {}

    public static boolean saysYes(String answer) {
        return match(YES, answer).matches();
    }

    public static boolean saysNo(String answer) {
        return match(NO, answer).matches();
    }

    /** Whether the answer is nothing but "now", in some form. */
    public static boolean saysNow(String answer) {
        return match(NOW, answer).matches();
    }

    public static boolean saysMerchant(String answer) {
        return match(MERCHANT, answer).matches();
    }

    /** The answer without a first word that only takes back what was shown, as in "no, Monday". */
    public static String withoutOpening(String answer) {
        return answer.replaceFirst("(?i)^(?:no,? wait|no(?=,)|wait(?=,)|sorry|actually),? +(?=\\S)", "");
    }

    public static boolean saysEverything(String answer) {
        return match(EVERYTHING, answer).matches();
    }

    /** The direction, if the answer is nothing but "pay" or "refund". */
    public static Optional<PaymentKind> directionIn(String answer) {
        Matcher word = match(DIRECTION, answer);
        return word.matches()
                ? Optional.of(word.group(1).equals("pay") ? PaymentKind.CHARGE : PaymentKind.REFUND)
                : Optional.empty();
    }

    /** The choice that an answer such as "the second one", "option 2" or "2" points to. */
    public static Optional<Place> placeIn(String answer, int choices) {
        Matcher words = match(PLACE, answer);
        if (!words.matches()) {
            return Optional.empty();
        }
        String place = words.group("place");
        int ordinal = place.equals("last") ? choices - 1 : ORDINALS.indexOf(place);
        int index = place.matches("\\d") ? Integer.parseInt(place) - 1 : Math.max(ordinal, NUMBERS.indexOf(place));
        boolean certain = ordinal >= 0 || words.group("label") != null || words.group("ending") != null;
        return index >= 0 && index < choices ? Optional.of(new Place(index, certain)) : Optional.empty();
    }

    /** Whether it points to a choice, which need not exist. */
    public static boolean namesPlace(String answer) {
        return placeIn(answer, ORDINALS.size()).filter(Place::certain).isPresent();
    }

    private static Pattern whole(String words) {
        return FoundValues.WORDS.pattern("(?:" + words + ")(?:,? (?:please|thanks|thank you))?[.!]*");
    }

    private static Matcher match(Pattern pattern, String answer) {
        return pattern.matcher(answer.length() > 100 ? "" : Folding.of(FoundValues.plain(answer)));
    }
}
