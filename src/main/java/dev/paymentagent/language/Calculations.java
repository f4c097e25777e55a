package dev.paymentagent.language;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Redoes the arithmetic that a text implies: a quantity at a price, a share, a sum, a difference, or a percentage added. */
public final class Calculations {

    /** A fraction that a text names, such as "half" or "25%". */
    public record Share(BigDecimal numerator, BigDecimal denominator, String words) {

        /** The result is not rounded, so a third of 100 cannot be paid. */
        public BigDecimal of(BigDecimal whole) {
            return whole.multiply(numerator).divide(denominator, MathContext.DECIMAL128);
        }
    }

    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);
    private static final int REACH = 60;
    private static final int MAX_PRICES = 6;
    private static final Map<String, Integer> PARTS =
            Map.of("half", 2, "third", 3, "quarter", 4, "fifth", 5, "tenth", 10);
    private static final String PERCENT = "(?<![\\d.,])(\\d{1,3}(?:\\.\\d{1,2})?) ?(?:%|percent)";
    private static final String SHARE =
            "(?i)(?:" + PERCENT + "|\\b(half|quarter(?= million)|(?<=\\b(?:a|one) )(?:third|quarter|fifth|tenth)))";
    private static final Pattern ANY_SHARE = Pattern.compile(SHARE);
    private static final Pattern SHARE_OF = Pattern.compile(SHARE + " (?:of )?(?:the )?$");
    private static final Pattern PLUS_PERCENT = Pattern.compile("(?i),? (?:(plus|\\+)|minus|less) (?:an? )?" + PERCENT);
    private static final Pattern PLUS =
            Pattern.compile("(?i)[\\p{L} ,]{0,30}?(?:(\\bplus|\\+)|\\bminus|\\bless) ?(?:an? |the )?");
    private static final String QUANTITY = "(\\d{1,4}+(?:\\.\\d{1,2})?+|\\p{L}++)";
    private static final Pattern QUANTITY_BEFORE = Pattern.compile(
            "(?i)(?<![\\p{L}\\d.,#-])" + QUANTITY + "(?=(?: \\p{L}++){0,3}?(,| ?[@×*]| ?x| at| times| à| zu| je)? ?$)");
    private static final Pattern QUANTITY_AFTER = Pattern.compile(
            "(?i)(?: ?[×*x]| times|(?: each| apiece|(?: per| an?|/) ?\\p{L}+) for) ?" + QUANTITY + "(?![\\d,]*[\\d%])");

    private static final Pattern UNIT = Pattern.compile("(?i)(?: per | an? | ?/ ?)(\\p{L}+)");
    private static final Pattern TOTAL = Pattern.compile("(?i)\\b(?:total|altogether|in all|for all|flat)\\b");

    private final String text;
    private final List<AmountSpan> spans;
    private final List<AmountSpan> prices;
    private final List<AmountCandidate> results = new ArrayList<>();

    Calculations(String text, List<AmountSpan> spans) {
        this.text = text;
        this.spans = spans;
        this.prices = spans.stream()
                .filter(span -> span.hasCurrency() && span.hasOneReading())
                .limit(MAX_PRICES)
                .toList();
    }

    /** The parts of a payment that a text may ask to refund. */
    static List<Share> sharesIn(String text) {
        return ANY_SHARE
                .matcher(text)
                .results()
                .limit(MAX_PRICES)
                .map(Calculations::shareOf)
                .toList();
    }

    List<AmountCandidate> results() {
        for (AmountSpan price : prices) {
            multiplyByQuantityBefore(price);
            multiplyByQuantityAfter(price);
            takeShare(price);
            addPercentage(price);
        }
        addUp();
        // With two calculations, as in "3 hours at $40 plus $10", neither result need be the total.
        return results.size() > 1
                ? results.stream()
                        .map(one -> new AmountCandidate(one.amount(), one.evidence(), false))
                        .toList()
                : results;
    }

    /** "3 hours at $40" is certain. "Two $500 checks" may be two payments. */
    private void multiplyByQuantityBefore(AmountSpan price) {
        Matcher quantity = QUANTITY_BEFORE.matcher(text).region(Math.max(0, price.start() - REACH), price.start());
        while (quantity.find()) {
            BigDecimal count = countOf(quantity);
            if (count != null
                    && (quantity.group(2) != null
                            || !Character.isDigit(quantity.group(1).charAt(0)))) {
                add(
                        price,
                        valueOf(price).multiply(count),
                        quantity.start(),
                        price.end(),
                        quantity.group(2) != null && !quantity.group(2).equals(",") && isPlainProduct(quantity, price));
                return;
            }
        }
    }

    /** Not "30 minutes at $20 per hour", "3 tickets at $90 in total", "1 hour 30 minutes at $20" or "2 March at $40". */
    private boolean isPlainProduct(Matcher quantity, AmountSpan price) {
        String counted = text.substring(quantity.end(), price.start());
        Matcher unit = UNIT.matcher(text).region(price.end(), text.length());
        return counted.equals(counted.toLowerCase(Locale.ROOT))
                && (!unit.lookingAt() || counted.contains(unit.group(1).toLowerCase(Locale.ROOT)))
                && !TOTAL.matcher(text).find()
                && spans.stream().filter(span -> !span.hasCurrency()).count() <= 1;
    }

    private void multiplyByQuantityAfter(AmountSpan price) {
        Matcher quantity = QUANTITY_AFTER.matcher(text).region(price.end(), text.length());
        BigDecimal count = quantity.lookingAt() ? numberIn(quantity.group(1)) : null;
        if (count != null) {
            add(price, valueOf(price).multiply(count), price.start(), quantity.end(), true);
        }
    }

    private void takeShare(AmountSpan price) {
        Matcher share = SHARE_OF.matcher(text)
                .useTransparentBounds(true)
                .region(Math.max(0, price.start() - REACH), price.start());
        if (share.find()) {
            add(price, shareOf(share).of(valueOf(price)), share.start(), price.end(), true);
        }
    }

    private void addPercentage(AmountSpan price) {
        Matcher change = PLUS_PERCENT.matcher(text).region(price.end(), text.length());
        if (change.lookingAt()) {
            BigDecimal part = new Share(new BigDecimal(change.group(2)), HUNDRED, "").of(valueOf(price));
            add(
                    price,
                    valueOf(price).add(change.group(1) != null ? part : part.negate()),
                    price.start(),
                    change.end(),
                    true);
        }
    }

    private void addUp() {
        if (prices.size() < 2
                || prices.stream()
                                .map(price -> price.readings().get(0).currency())
                                .distinct()
                                .count()
                        > 1) {
            return;
        }
        BigDecimal total = valueOf(prices.get(0));
        for (int i = 1; i < prices.size(); i++) {
            Matcher sign = PLUS.matcher(
                    text.substring(prices.get(i - 1).end(), prices.get(i).start()));
            if (!sign.matches()) {
                return;
            }
            total = sign.group(1) != null ? total.add(valueOf(prices.get(i))) : total.subtract(valueOf(prices.get(i)));
        }
        add(
                prices.get(0),
                total,
                prices.get(0).start(),
                prices.get(prices.size() - 1).end(),
                true);
    }

    /** Digits count only if they stand alone, unlike those of "invoice 7" or of another price. */
    private @Nullable BigDecimal countOf(Matcher quantity) {
        boolean taken = Character.isDigit(quantity.group(1).charAt(0))
                && spans.stream().noneMatch(span -> span.start() == quantity.start() && !span.hasCurrency())
                && !text.startsWith("x", quantity.end());
        return taken ? null : numberIn(quantity.group(1));
    }

    private static @Nullable BigDecimal numberIn(String word) {
        if (Character.isDigit(word.charAt(0))) {
            return new BigDecimal(word);
        }
        return AmountScanner.inProse(word, Currency.getInstance("USD")).stream()
                .map(Calculations::valueOf)
                .findFirst()
                .orElse(null);
    }

    private void add(AmountSpan price, BigDecimal value, int start, int end, boolean certain) {
        if (value.signum() > 0) {
            results.add(new AmountCandidate(
                    new Amount(value, price.readings().get(0).currency()), text.substring(start, end), certain));
        }
    }

    private static BigDecimal valueOf(AmountSpan price) {
        return price.readings().get(0).value();
    }

    private static Share shareOf(MatchResult share) {
        return share.group(1) != null
                ? new Share(
                        new BigDecimal(share.group(1)), HUNDRED, share.group().strip())
                : new Share(
                        BigDecimal.ONE,
                        BigDecimal.valueOf(
                                requireNonNull(PARTS.get(share.group(2).toLowerCase(Locale.ROOT)))),
                        share.group().strip());
    }
}
