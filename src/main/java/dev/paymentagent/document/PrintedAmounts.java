package dev.paymentagent.document;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.amounts.Amount;
import dev.paymentagent.agent.amounts.AmountScanner;
import dev.paymentagent.agent.amounts.AmountSpan;
import dev.paymentagent.agent.amounts.Folding;
import dev.paymentagent.agent.amounts.IcuData;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Currency;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the amounts in an invoice's lines, each with its label and its currency. */
final class PrintedAmounts {

    /** @param currency null if the document names none */
    record Printed(BigDecimal value, @Nullable Currency currency, AmountLabel label, String evidence) {}

    private record Line(String text, List<AmountSpan> spans, boolean hasWords) {}

    private static final int MAX_AMOUNTS = 20_000;
    private static final int LABEL_LENGTH = 70;
    private static final Pattern LIKE_MONEY = Pattern.compile("\\d[.,]\\d\\d(?!\\d)|\\d[.,']\\d{3}(?!\\d)");
    private static final Pattern CREDIT = Pattern.compile("-| ?CR\\b");
    private static final Pattern WORD = Pattern.compile("\\p{L}{2,}+");
    private static final Pattern PLAIN_MARK =
            Pattern.compile("[A-Z]{0,2}\\p{Sc}|\\b(?:[A-Z]{3}|RM|Rp|Euro|EURO)(?!\\p{L})");

    private static final Pattern DOLLAR_CODE = Pattern.compile("\\b(?:USD|CAD|AUD|NZD|SGD|HKD|MXN)\\b");

    private final Currency defaultCurrency;
    private final List<Line> lines = new ArrayList<>();
    private final Map<Currency, Integer> mentions = new LinkedHashMap<>();

    private PrintedAmounts(Currency defaultCurrency) {
        this.defaultCurrency = defaultCurrency;
    }

    static List<Printed> in(List<String> texts, Currency defaultCurrency) {
        PrintedAmounts amounts = new PrintedAmounts(dollarIn(texts, defaultCurrency));
        int count = 0;
        for (String text : texts) {
            count += amounts.scan(text);
            if (count > MAX_AMOUNTS) {
                throw DocumentProblems.tooLarge("has more than " + MAX_AMOUNTS + " numbers. Send one invoice");
            }
        }
        return amounts.labelled();
    }

    /** In a document that says "CAD" and never "USD", "$" is the Canadian dollar. */
    private static Currency dollarIn(List<String> texts, Currency defaultCurrency) {
        List<String> codes = texts.stream()
                .flatMap(text -> DOLLAR_CODE.matcher(text).results())
                .map(MatchResult::group)
                .distinct()
                .toList();
        return codes.size() == 1 ? Currency.getInstance(codes.get(0)) : defaultCurrency;
    }

    private int scan(String text) {
        List<AmountSpan> all =
                text.chars().anyMatch(Character::isDigit) ? AmountScanner.inTable(text, defaultCurrency) : List.of();
        List<AmountSpan> spans = all.stream()
                .filter(span -> LIKE_MONEY.matcher(span.in(text)).find()
                        || isMarked(text, span)
                        || (span.end() == text.length()
                                && span.end() - span.start() < 8
                                && labelBefore(text, 0, span).isTotal()))
                .toList();
        spans.stream()
                .filter(span -> isMarked(text, span))
                .forEach(span -> mentions.merge(currencyOf(span), 1, Integer::sum));
        PLAIN_MARK
                .matcher(text)
                .results()
                .filter(mark -> !IcuData.isAlsoAWord(mark.group()))
                .forEach(mark ->
                        plainCurrency(mark.group()).ifPresent(currency -> mentions.merge(currency, 1, Integer::sum)));
        boolean hasWords = WORD.matcher(text)
                .results()
                .anyMatch(word -> plainCurrency(word.group()).isEmpty());
        // A line with only a colon or a currency does not part a label from its amount.
        if (hasWords || !all.isEmpty()) {
            lines.add(new Line(text, spans, hasWords));
        }
        return all.size();
    }

    private Optional<Currency> plainCurrency(String word) {
        return PLAIN_MARK.matcher(word).matches()
                ? AmountScanner.currenciesNamedBy(word, defaultCurrency).stream()
                        .filter(IcuData.CURRENCIES::contains)
                        .filter(currency -> !word.matches("[A-Z]{3}") || word.equals(currency.getCurrencyCode()))
                        .findFirst()
                : Optional.empty();
    }

    /** One or two capitals after an amount are a tax code on a receipt, and a long word beside one is rarely a currency. */
    private boolean isMarked(String text, AmountSpan span) {
        String mark = span.in(text).replaceAll("[\\d\\s.,'/-]", "");
        // The "Fr." of "Mo.-Fr. 14.00" is a day.
        if (span.start() > 1
                && Folding.of(text.substring(span.start() - 2, span.start())).matches("[\\p{L}.]-")) {
            return false;
        }
        return span.hasCurrency()
                && (plainCurrency(mark).isPresent()
                        || (mark.length() > 4
                                && span.end() == text.length()
                                && LIKE_MONEY.matcher(span.in(text)).find())
                        || mark.matches(
                                ".*\\p{Sc}.*|(?i:euros?|dollars?|pounds?)|(?![A-Z]+$)\\p{L}{1,3}(?<!^[A-Za-z]{3})|lei|(?i:usd|eur|gbp)"));
    }

    private List<Printed> labelled() {
        Currency usual = mentions.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(null);
        List<Printed> found = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            Line line = lines.get(i);
            String above = line.hasWords() || line.spans().isEmpty() ? "" : labelAbove(i);
            AmountLabel label = AmountLabel.of(above.substring(Math.max(0, above.length() - LABEL_LENGTH)));
            int from = 0;
            for (AmountSpan span : line.spans()) {
                // Amounts that follow one another share a label.
                AmountLabel own = labelBefore(line.text(), from, span);
                label = own != AmountLabel.NONE
                                || line.text().substring(from, span.start()).matches(".*\\p{L}{4}.*")
                        ? own
                        : label;
                from = span.end();
                // In a row under a heading, the heading's last words label only the last amount.
                boolean isLast = span.equals(line.spans().get(line.spans().size() - 1));
                boolean negative = span.negative()
                        || CREDIT.matcher(line.text())
                                .region(span.end(), line.text().length())
                                .lookingAt()
                        || (line.text().startsWith("(", span.start() - 1)
                                && line.text().startsWith(")", span.end()));
                Currency currency = isMarked(line.text(), span)
                                && span.readings().stream().noneMatch(one -> Objects.equals(usual, one.currency()))
                        ? currencyOf(span)
                        : usual;
                BigDecimal value = valueOf(span, currency);
                if (value.scale()
                                <= requireNonNullElse(currency, defaultCurrency).getDefaultFractionDigits()
                        && value.precision() - value.scale() <= 12) {
                    found.add(new Printed(
                            EInvoiceReader.atScale(
                                    negative ? value.negate() : value, requireNonNullElse(currency, defaultCurrency)),
                            currency,
                            !above.isEmpty() && !isLast ? AmountLabel.NONE : label,
                            evidence(above, line, span)));
                }
            }
        }
        return found;
    }

    /** "1.250" is more than a thousand, except in a currency that has three decimals. */
    private static BigDecimal valueOf(AmountSpan span, @Nullable Currency currency) {
        List<BigDecimal> values =
                span.readings().stream().map(Amount::value).distinct().toList();
        boolean inThousandths = currency != null
                && currency.getDefaultFractionDigits() == 3
                && values.size() > 1
                && values.get(1).movePointRight(3).compareTo(values.get(0)) == 0;
        return values.get(inThousandths ? 1 : 0);
    }

    /** Text that was taken from a PDF may list a column of labels, and then the column of their amounts. */
    private String labelAbove(int index) {
        int first = index;
        while (first > 0 && index - first < 12 && isOnlyAmount(first - 1)) {
            first--;
        }
        int end = index + 1;
        while (end < lines.size() && end - index < 12 && isOnlyAmount(end)) {
            end++;
        }
        int count = end - first;
        boolean aligned = first >= count
                && lines.subList(first - count, first).stream()
                        .allMatch(line -> line.hasWords() && line.spans().isEmpty());
        int label = aligned ? index - count : index == first ? index - 1 : -1;
        return label >= 0 && lines.get(label).spans().isEmpty()
                ? lines.get(label).text()
                : "";
    }

    private boolean isOnlyAmount(int index) {
        return !lines.get(index).hasWords() && !lines.get(index).spans().isEmpty();
    }

    private static AmountLabel labelBefore(String text, int from, AmountSpan span) {
        String before = text.substring(from, span.start()).stripTrailing();
        return AmountLabel.of(before.substring(Math.max(0, before.length() - LABEL_LENGTH)));
    }

    private static Currency currencyOf(AmountSpan span) {
        return requireNonNull(span.readings().get(0).currency());
    }

    /** Whole words, so that redaction can recognise a card number or an IBAN among them. */
    private static String evidence(String above, Line line, AmountSpan span) {
        String before = (above + " " + line.text().substring(0, span.start())).replaceAll("\\s+", " ");
        int cut = before.length() <= LABEL_LENGTH
                ? 0
                : IntStream.range(before.length() - LABEL_LENGTH, before.length() - 1)
                        .filter(i -> before.charAt(i) == ' ' && Character.isLetter(before.charAt(i + 1)))
                        .findFirst()
                        .orElse(before.length());
        return (before.substring(cut) + span.in(line.text())).strip();
    }
}
