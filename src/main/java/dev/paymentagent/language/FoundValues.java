package dev.paymentagent.language;

import java.text.Normalizer;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The values in an instruction or an answer, and the words around them.
 *
 * @param prose the text, with marks in place of every value but the amounts
 * @param outline the folded text, in which each value's characters are replaced by a mark for its kind. A position in it is the
 *     same position in the text
 */
record FoundValues(String text, String prose, String outline, List<AmountSpan> amounts) {
    static final WordLists WORDS = new WordLists("/instruction-words.txt");

    /** The marks are private characters. The word lists call them {name}, {id}, {reference}, {day}, {amount} and {number}. */
    private static final char NAME = '\uE000';

    private static final char ID = '\uE001';
    private static final char REFERENCE = '\uE002';
    private static final char DAY = '\uE003';
    private static final char AMOUNT = '\uE004';
    private static final char NUMBER = '\uE005';

    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cf}&&[^\\u202D\\u202E]]");
    private static final Pattern SPACES = Pattern.compile("[\\t\\r\\p{Zs}]{2,}|[\\t\\r]");
    private static final Pattern PRIVATE = Pattern.compile("[\\uE000-\\uE00F]");
    private static final Pattern PAYMENT_ID = Pattern.compile("\\b(?:pay|pi|ch|py|sbx)_\\w+");
    private static final String CODE = "(?=[a-z/_.-]{0,20}\\d)[a-z\\d](?:[a-z\\d]|[/_.-](?=[a-z\\d])){0,60}+";

    /** In "invoice 12 750 EUR" and "order 50 dollars", the digits may belong to an amount. */
    private static final Pattern LABELLED = WORDS.words(
            "(?:(?!inv \\d)(?:({invoice-label})|{order-label})\\.?(?: ?{number-label})?[ :#]+|#|(?=(inv)[- ]?\\d|(?:ord|po|ref)-?\\d))"
                    + "(?<code>(?:inv )?" + CODE + "(?: [b-hj-z](?![\\p{L}\\d'])| a(?=[.,]|$))?"
                    + ")(?!,\\d|(?<= \\d{1,3}) \\d{3}(?!\\d)| ?(?:\\p{Sc}|usd|eur|gbp|dollar)(?! ?\\d))");

    /** As in "the 7731 invoice". In "the $50 invoice" and "pay 50 invoice 7", the first number is an amount. */
    private static final Pattern BEFORE_LABEL =
            WORDS.words("(?<![\\p{Sc}\\d.,]|\\p{Sc} |usd |eur |gbp )(?<code>\\d{2,}+) (?:(invoice|bill)|order)");

    /** The year of "March 2026" is no amount. */
    private static final Pattern AFTER_MONTH = Pattern.compile("(?is).*\\b" + DayReader.MONTH + " 20\\d\\d");

    private static final Pattern ANY_CODE = Pattern.compile("(?<![\\p{IsLatin}\\d])(?!\\d\\d?\\b)" + CODE);

    /** @param name a name from the payee directory to look for, or an empty one */
    static FoundValues in(String sent, Currency defaultCurrency, String name) {
        String text = Misspellings.corrected(plain(sent), name);
        StringBuilder masked = new StringBuilder(text);
        maskName(masked, name);
        mask(masked, PAYMENT_ID, ID);
        mask(masked, LABELLED, REFERENCE);
        mask(masked, BEFORE_LABEL, REFERENCE);
        mask(masked, DayReader.ANY_DAY, DAY);
        String prose = masked.toString();
        List<AmountSpan> amounts = AmountScanner.inProse(prose, defaultCurrency).stream()
                .filter(span -> span.hasCurrency()
                        || !AFTER_MONTH
                                .matcher(prose)
                                .region(Math.max(0, span.start() - 12), span.end())
                                .matches())
                .toList();
        amounts.forEach(span -> mask(masked, span.start(), span.end(), span.hasCurrency() ? AMOUNT : NUMBER));
        return new FoundValues(text, prose, Folding.of(masked.toString()), amounts);
    }

    static String plain(String sent) {
        String visible = INVISIBLE
                .matcher(Normalizer.normalize(sent, Normalizer.Form.NFC))
                .replaceAll("");
        return SPACES.matcher(PRIVATE.matcher(visible).replaceAll("\uFFFD"))
                .replaceAll(" ")
                .strip();
    }

    String words(MatchResult span) {
        return text.substring(span.start(), span.end());
    }

    List<String> paymentIds() {
        return marked(ID)
                .map(id -> id.matches("(?i)pay_.*") ? id.toLowerCase(Locale.ROOT) : id)
                .distinct()
                .toList();
    }

    List<String> days() {
        return marked(DAY).toList();
    }

    /** The numbers that follow a label such as "order" or "invoice". */
    List<String> references(boolean invoicesOnly) {
        return marked(REFERENCE)
                .flatMap(words -> {
                    Matcher label =
                            (Character.isDigit(words.charAt(0)) ? BEFORE_LABEL : LABELLED).matcher(Folding.of(words));
                    return label.find()
                                    && (!invoicesOnly
                                            || label.group(2) != null
                                            || (label.groupCount() > 2 && label.group(1) != null))
                            ? Stream.of(words.substring(label.start("code"), label.end("code")))
                            : Stream.empty();
                })
                .distinct()
                .toList();
    }

    /** The references, and then every other word with a digit that is not money. Only the ledger can tell if it names an order. */
    List<String> codes() {
        Stream<String> unlabelled = ANY_CODE.matcher(Folding.of(text))
                .results()
                .filter(code -> outline.charAt(code.start()) == NUMBER || outline.charAt(code.start()) < NAME)
                .map(this::words);
        return Stream.concat(references(false).stream(), unlabelled).distinct().toList();
    }

    private Stream<String> marked(char mark) {
        return outline.indexOf(mark) < 0
                ? Stream.empty()
                : Pattern.compile(mark + "+").matcher(outline).results().map(this::words);
    }

    /** A name is never a part of an amount. With a payee "Acme EUR", the order "pay Acme EUR 50" is still in euros. */
    private static void maskName(StringBuilder text, String name) {
        String key = Names.key(name);
        for (int start = 0; start < text.length() && key.chars().anyMatch(Character::isLetter); start++) {
            if ((start > 0 && " \n(\"“:,".indexOf(text.charAt(start - 1)) < 0)
                    || !Names.key(text.substring(start, Math.min(text.length(), start + 2)))
                            .startsWith(key.substring(0, 1))) {
                continue;
            }
            for (int end = Math.max(start + 1, start + key.length() - 4);
                    end <= Math.min(text.length(), start + key.length() + 4);
                    end++) {
                String typed = text.substring(start, end);
                String rest = text.substring(end);
                boolean marksCurrency = rest.matches("(?s) ?\\d.*")
                        && !CurrencyMarks.in(typed.substring(typed.lastIndexOf(' ') + 1))
                                .isEmpty();
                if (Names.key(typed).equals(key)
                        && !marksCurrency
                        && !rest.matches("(?s)(?:[\\p{L}\\p{M}\\d\\p{Sc}]|[.,]\\d).*")) {
                    mask(text, start, end, NAME);
                    break;
                }
            }
        }
    }

    private static void mask(StringBuilder text, Pattern values, char mark) {
        values.matcher(Folding.of(text.toString()))
                .results()
                .forEach(value -> mask(text, value.start(), value.end(), mark));
    }

    private static void mask(StringBuilder text, int start, int end, char mark) {
        text.replace(start, end, String.valueOf(mark).repeat(end - start));
    }
}
