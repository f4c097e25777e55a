package dev.paymentagent.document;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.language.Amount;
import dev.paymentagent.language.AmountScanner;
import dev.paymentagent.language.AmountSpan;
import dev.paymentagent.language.CurrencyMarks;
import dev.paymentagent.language.Folding;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Currency;
import java.util.List;
import java.util.Set;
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
    private static final Pattern CREDIT = Pattern.compile("-(?!\\S)| ?(?i:cr)\\b");
    private static final Pattern WORD = Pattern.compile("\\p{L}{2,}+");

    private final Currency defaultCurrency;
    private final List<Line> lines = new ArrayList<>();
    private final List<String> marks = new ArrayList<>();
    final PageCurrency page;

    PrintedAmounts(List<String> texts, Currency defaultCurrency) {
        this.defaultCurrency = defaultCurrency;
        int count = 0;
        for (String text : texts) {
            count += scan(text);
            if (count > MAX_AMOUNTS) {
                throw DocumentProblems.tooLarge("has more than " + MAX_AMOUNTS + " numbers. Send one invoice");
            }
        }
        page = PageCurrency.of(texts, marks, defaultCurrency);
    }

    private int scan(String text) {
        List<AmountSpan> all =
                text.chars().anyMatch(Character::isDigit) ? AmountScanner.inTable(text, defaultCurrency) : List.of();
        List<AmountSpan> spans = all.stream()
                .filter(span -> LIKE_MONEY.matcher(Folding.of(span.in(text))).find()
                        || isMarked(text, span)
                        || (span.end() == text.length()
                                && span.end() - span.start() < 8
                                && labelBefore(text, 0, span).isTotal()))
                .toList();
        spans.stream()
                .filter(span -> isMarked(text, span)
                        && (LIKE_MONEY.matcher(span.in(text)).find() || labelBefore(text, 0, span) != AmountLabel.NONE))
                .forEach(span -> marks.add(markOf(text, span)));
        boolean hasWords = WORD.matcher(text)
                .results()
                .anyMatch(word -> CurrencyMarks.in(word.group()).isEmpty());
        // A line with only a colon or a currency does not part a label from its amount.
        if (hasWords || !all.isEmpty()) {
            lines.add(new Line(text, spans, hasWords));
        }
        return all.size();
    }

    /** A sign or a code is a currency anywhere. Other letters are one only beside a labelled total, since they may be an address or a tax code. */
    private static boolean isMarked(String text, AmountSpan span) {
        String mark = span.hasCurrency() ? markOf(text, span) : "";
        boolean plain = !CurrencyMarks.in(mark).isEmpty();
        return (plain && !mark.matches("[A-Z]{2}"))
                || (plain && LIKE_MONEY.matcher(span.in(text)).find())
                || (!mark.isEmpty()
                        && (plain || !mark.matches("[A-Z]{1,3}"))
                        && labelBefore(text, 0, span).isTotal());
    }

    /** Two marks, as in "$5 CAD", give a code. If they disagree, only the one before the number counts. */
    private static String markOf(String text, AmountSpan span) {
        if (!span.mark().isEmpty()) {
            return span.mark();
        }
        return span.readings().stream().map(Amount::currency).distinct().count() == 1
                ? currencyOf(span).getCurrencyCode()
                : span.in(text).replaceFirst(" *-?\\d.*", "");
    }

    List<Printed> labelled() {
        Currency usual = page.currency();
        Set<Currency> pageMayBe =
                usual != null ? Set.of(usual) : CurrencyMarks.sharing(requireNonNullElse(page.mark(), ""));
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
                boolean negative = span.form() == AmountSpan.Form.NEGATIVE
                        || CREDIT.matcher(line.text())
                                .region(span.end(), line.text().length())
                                .lookingAt()
                        || (line.text().startsWith("(", span.start() - 1)
                                && line.text().startsWith(")", span.end()));
                Currency currency = isMarked(line.text(), span)
                                && Collections.disjoint(pageMayBe, CurrencyMarks.sharing(markOf(line.text(), span)))
                        ? currencyOf(span)
                        : usual;
                BigDecimal value = valueOf(span, currency);
                if (value.scale() <= (currency == null ? 3 : currency.getDefaultFractionDigits())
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
