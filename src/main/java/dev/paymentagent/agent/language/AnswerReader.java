package dev.paymentagent.agent.language;

import dev.paymentagent.payment.PaymentKind;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the answer to a question. It may be a whole order, or only a part of one, such as "120" or "Dana". */
public final class AnswerReader {

    private static final Pattern YES = Pattern.compile(
            "(?iu)(?:yes|y|yep|yeah|ok|okay|confirm|confirmed|correct|go ahead|ja|oui|s[ií]|sim)(?:,? (?:please|pay it|pay now|do it|go ahead|now))?[.!]?");
    private static final Pattern DIRECTION =
            Pattern.compile("(?i)(?:it'?s |it is )?(?:an? )?(?:new )?(pay|refund)(?:ment)?(?: it)?[.!]?");
    private static final Pattern ONLY_ID = Pattern.compile("(?i)pay_\\w+\\.?");

    private static final Pattern NOW = Pattern.compile(
            "(?i)(?:(?:yes|no|ok|okay),? )?(?:please )?(?:(?:pay|do|send|refund)(?: it)? )?(?:right )?(?:now|today)(?:,? please)?[.!]?");
    private static final Pattern MENTIONS_NOW = Pattern.compile("(?i)\\b(?:now|today)\\b");

    private AnswerReader() {}

    /** Whether the answer is nothing but "now", in some form. */
    public static boolean saysNow(String answer) {
        return NOW.matcher(answer).matches() || (saysYes(answer) && mentionsNow(answer));
    }

    public static boolean mentionsNow(String answer) {
        return MENTIONS_NOW.matcher(answer).find();
    }

    public static boolean saysYes(String answer) {
        return YES.matcher(answer).matches();
    }

    /** The answer's one number, if that is below 10 and the answer names no currency. */
    public static Optional<Integer> smallNumberIn(String answer) {
        Tokens tokens = Tokenizer.split(answer);
        List<Token> numbers = tokens.all().stream()
                .filter(token -> token.isNumeric() || token.is(Token.Kind.CODE))
                .toList();
        if (numbers.size() != 1 || numbers.get(0).is(Token.Kind.CODE) || OrderReader.namesCurrency(answer)) {
            return Optional.empty();
        }
        NumberWords.Spelled spelled = NumberWords.read(new Tokens(numbers), 0);
        String digits =
                spelled == null ? numbers.get(0).word() : spelled.value().toPlainString();
        return digits.matches("\\d") ? Optional.of(Integer.valueOf(digits)) : Optional.empty();
    }

    /** The direction, if the answer is nothing but "pay" or "refund". */
    public static Optional<PaymentKind> directionIn(String answer) {
        Matcher word = DIRECTION.matcher(answer);
        return word.matches()
                ? Optional.of(word.group(1).equalsIgnoreCase("pay") ? PaymentKind.CHARGE : PaymentKind.REFUND)
                : Optional.empty();
    }

    /** The answer as an order that the grammar can read. One that has no verb is given one. */
    public static String asOrder(String answer, @Nullable PaymentKind kind, Analysis alone) {
        if (!alone.verbs().isEmpty() && alone.clearApartFromAmount()) {
            return answer;
        }
        return (kind == PaymentKind.REFUND || ONLY_ID.matcher(answer).matches() ? "Refund " : "Pay ") + answer;
    }
}
