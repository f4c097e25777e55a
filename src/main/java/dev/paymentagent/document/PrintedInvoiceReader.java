package dev.paymentagent.document;

import dev.paymentagent.agent.api.Document;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Guesses an invoice's fields from its text. Every guess is shown with its words, and none is paid unconfirmed. */
final class PrintedInvoiceReader {

    private static final int MAX_DIGITS = 100_000;
    private static final int MAX_LINES = 20_000;
    private static final int MAX_LINE_LENGTH = 2000;

    /** Sellers name themselves at the top or at the foot, so only this much of each end is searched for payees. */
    private static final int SEARCHED = 4000;

    private final String text;
    private final Currency defaultCurrency;

    PrintedInvoiceReader(String text, Currency defaultCurrency) {
        this.text = text;
        this.defaultCurrency = defaultCurrency;
    }

    Invoice read() {
        requireFewDigits(text);
        List<String> lines = text.lines()
                .filter(line -> !line.isBlank())
                .flatMap(PrintedInvoiceReader::inPieces)
                .limit(MAX_LINES + 1L)
                .map(line -> Normalizer.normalize(line, Normalizer.Form.NFC)
                        .replaceAll("\\p{Cf}", "")
                        .replace("\t", "  ")
                        .replaceFirst("^[\\s>]+", "")
                        .strip())
                .toList();
        if (lines.size() > MAX_LINES) {
            throw DocumentProblems.tooLarge("has more than " + MAX_LINES + " lines of text. Send one invoice");
        }
        String searchable = text.length() <= 2 * SEARCHED
                ? text
                : text.substring(0, SEARCHED) + "\n" + text.substring(text.length() - SEARCHED);
        String seller = PrintedFields.seller(lines);
        String number = PrintedFields.number(lines);
        return new Invoice(
                seller,
                number,
                PrintedFields.dueDate(lines),
                AmountRanking.best(PrintedAmounts.in(lines, defaultCurrency)),
                PrintedFields.isCreditNote(lines) || PrintedFields.isSettled(lines),
                false,
                PrintedFields.bankAccountsIn(text),
                searchable.replace('\0', ' '),
                new Document.Evidence(lineWith(seller, lines), lineWith(number, lines)));
    }

    /** The first line that has the value as whole words. */
    private static @Nullable String lineWith(@Nullable String value, List<String> lines) {
        if (value == null) {
            return null;
        }
        Pattern whole = Pattern.compile("(?<![\\p{L}\\p{N}])" + Pattern.quote(value) + "(?![\\p{L}\\p{N}])");
        return lines.stream()
                .filter(line -> whole.matcher(line).find())
                .findFirst()
                .orElse(value);
    }

    /** Numbers are what takes time to read. */
    static void requireFewDigits(String text) {
        if (text.chars().filter(Character::isDigit).count() > MAX_DIGITS) {
            throw DocumentProblems.tooLarge("has more than " + MAX_DIGITS + " digits. Send one invoice");
        }
    }

    /** A very long line is cut at spaces. */
    private static Stream<String> inPieces(String line) {
        List<String> pieces = new ArrayList<>();
        for (int start = 0; start < line.length(); ) {
            int limit = Math.min(line.length(), start + MAX_LINE_LENGTH);
            int space = line.substring(start, limit).lastIndexOf(' ');
            int end = limit == line.length() || space <= 0 ? limit : start + space;
            pieces.add(line.substring(start, end));
            start = end;
        }
        return pieces.stream();
    }
}
