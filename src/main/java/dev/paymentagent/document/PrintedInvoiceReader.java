package dev.paymentagent.document;

import dev.paymentagent.decision.Candidate;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.stream.Stream;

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

    /** Without blank lines, quoting marks or invisible characters. */
    static List<String> linesOf(String text) {
        return indentedLinesOf(text).stream().map(String::strip).toList();
    }

    /** The indentation shows which column a line's words are in. */
    private static List<String> indentedLinesOf(String text) {
        requireFewDigits(text);
        List<String> lines = text.lines()
                .filter(line -> !line.isBlank())
                .flatMap(PrintedInvoiceReader::inPieces)
                .limit(MAX_LINES + 1L)
                .map(line -> Normalizer.normalize(line, Normalizer.Form.NFC)
                        .replaceAll("\\p{Cf}", "")
                        .replace("\t", "   ")
                        .replace('\0', ' ')
                        .replace('\u00a0', ' ')
                        .replaceFirst("^[\\s>]*>", "")
                        .replaceFirst("^ {1,2}(?! )", "")
                        .stripTrailing())
                .toList();
        if (lines.size() > MAX_LINES) {
            throw DocumentProblems.tooLarge("has more than " + MAX_LINES + " lines of text. Send one invoice");
        }
        return lines;
    }

    Invoice read() {
        List<String> indented = indentedLinesOf(text);
        List<String> lines = indented.stream().map(String::strip).toList();
        PrintedAmounts amounts = new PrintedAmounts(lines, defaultCurrency);
        List<PrintedAmounts.Printed> printed = amounts.labelled();
        List<Candidate> candidates = AmountRanking.best(printed);
        long totals = printed.stream().filter(one -> one.label().isTotal()).count();
        if (totals > 1 && PrintedFields.hasSeveralNumbers(lines)) {
            throw DocumentProblems.unreadable("holds several invoices. Send each one by itself");
        }
        List<String> ofSeller = PrintedFields.withoutBuyer(indented);
        String searchable = String.join("\n", ofSeller);
        Invoice.Id number = PrintedFields.number(indented);
        boolean asksForPayment = printed.stream().anyMatch(one -> one.label() == AmountLabel.DUE);
        List<String> sellers = PrintedFields.sellers(ofSeller);
        List<String> doubts = new ArrayList<>(PrintedDoubts.about(
                lines, printed, candidates.isEmpty() ? null : candidates.get(0).amount()));
        doubts.addAll(PrintedDoubts.aboutReceiver(lines, sellers));
        return new Invoice(
                sellers,
                number,
                PrintedFields.dates(indented),
                candidates,
                amounts.page,
                new Invoice.Kind(
                        false,
                        PrintedDoubts.isCreditNote(lines),
                        totals > 0 && (PrintedDoubts.hasTitle(lines) || asksForPayment),
                        false),
                new Invoice.Remarks(doubts, List.of(), PrintedFields.bankAccountsIn(text)),
                searchable.length() <= 2 * SEARCHED
                        ? searchable
                        : searchable.substring(0, SEARCHED) + "\n"
                                + searchable.substring(searchable.length() - SEARCHED),
                String.join("\n", lines).replaceAll(" {3,}", "   "),
                PrintedFields.creditorReferenceIn(text));
    }

    /** Numbers are what takes time to read. */
    private static void requireFewDigits(String text) {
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
