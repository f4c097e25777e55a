package dev.paymentagent.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.paymentagent.calendar.CompanyCalendar;
import dev.paymentagent.csv.CsvTable;
import dev.paymentagent.csv.CsvTable.Column;
import dev.paymentagent.json.Json;
import dev.paymentagent.json.StrictJson;
import dev.paymentagent.language.CurrencyMarks;
import dev.paymentagent.language.NoCardNumber;
import dev.paymentagent.language.Redaction;
import dev.paymentagent.ledger.Schedule;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Labels;
import dev.paymentagent.payment.Money;
import dev.paymentagent.web.RequestReader;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.NotNull;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Reads the rows of a batch from CSV or JSON. A row that cannot be read gets a problem, and the others are still read. */
@Component
class BatchReader {
    private static final List<Column> COLUMNS = List.of(
            new Column("payee", true, "payeeid supplier vendor empfanger lieferant"),
            new Column("amount", true, "betrag"),
            new Column("currency", false, "ccy wahrung"),
            new Column("invoice_number", false, "invoice invoiceno rechnungsnummer rechnungsnr"),
            new Column("memo", false, "verwendungszweck"),
            new Column("pay_at", false, "paydate paymentdate"));

    /** A row as JSON gives it. */
    record RowRequest(
            @NotNull @NoCardNumber String payee,
            @NotNull BigDecimal amount,
            @NotNull Currency currency,
            @NoCardNumber @Nullable String invoiceNumber,
            @NoCardNumber @Nullable String memo,

            @Schema(description = "A day, or a time with its offset.") @Nullable
            String payAt) {}

    record BatchRequest(List<RowRequest> rows) {}

    record Read(List<BatchRow> rows, List<String> warnings) {}

    private final RequestReader reader;
    private final CompanyCalendar calendar;
    private final Clock clock;

    BatchReader(RequestReader reader, CompanyCalendar calendar, Clock clock) {
        this.reader = reader;
        this.calendar = calendar;
        this.clock = clock;
    }

    /** The content shows the format, because tools label a CSV file with many types. */
    Read read(byte[] file) {
        boolean json = new String(file, 0, Math.min(file.length, 100), UTF_8)
                .matches("(?s)\uFEFF?\\s*(?:\\{|\\[\\s*[{\\]]).*");
        Read read = json
                ? fromJson(StrictJson.parse("the body", StrictJson.decode("the body", file, UTF_8)))
                : fromCsv(CsvTable.read(file, COLUMNS));
        if (read.rows().size() > CsvTable.MAX_ROWS) {
            throw CsvTable.tooManyRows();
        }
        return read;
    }

    private Read fromJson(JsonNode body) {
        JsonNode given = body.isObject() && body.size() == 1 ? body.path("rows") : body;
        if (!given.isArray() || given.isEmpty()) {
            throw new InvalidInputException(
                    "the body must be {\"rows\": [...]}, with at least one row and no other field");
        }
        List<BatchRow> rows = new ArrayList<>();
        given.valueStream()
                .limit(CsvTable.MAX_ROWS + 1)
                .forEach(fields -> rows.add(row(
                        rows.size() + 1,
                        null,
                        fields.path("payee").isString() ? fields.path("payee").asString() : null,
                        () -> fields)));
        return new Read(rows, List.of());
    }

    private Read fromCsv(CsvTable table) {
        AmountColumn amounts = new AmountColumn(table.rows().stream()
                .map(line -> line.cells().getOrDefault("amount", ""))
                .toList());
        List<String> inHeading = currencyInHeadings(table);
        List<BatchRow> rows = new ArrayList<>();
        List<String> warnings = new ArrayList<>(table.warnings());
        for (CsvTable.Row line : table.rows()) {
            if (line.equals(table.rows().get(table.rows().size() - 1)) && isTotal(line, table, amounts)) {
                warnings.add("Line " + line.line() + " is the total of the others, and is not paid.");
            } else {
                rows.add(row(
                        rows.size() + 1,
                        line.line(),
                        line.cells().get("payee"),
                        () -> fieldsOf(line, amounts, inHeading)));
            }
        }
        return new Read(rows, warnings);
    }

    /** A note such as "(cents)" or "(date)" changes what a column means, so the only note on these two may be a currency. */
    private static List<String> currencyInHeadings(CsvTable table) {
        for (String column : List.of("amount", "invoice_number")) {
            String heading = table.headings().getOrDefault(column, "");
            String note = heading.replaceFirst("^[^(\\[]*", "")
                    .replaceAll("[()\\[\\]]|\\bin ", "")
                    .strip();
            if (!note.isEmpty()
                    && !note.equals("optional")
                    && !CurrencyMarks.in(note).equals(List.of(note))) {
                throw new InvalidInputException("the heading " + StrictJson.quoted(heading)
                        + " has a note that may change its meaning. If the column is the " + column
                        + ", remove the note. If not, rename it");
            }
        }
        return CurrencyMarks.in(requireNonNull(table.headings().get("amount")));
    }

    private static boolean isTotal(CsvTable.Row last, CsvTable table, AmountColumn amounts) {
        Function<CsvTable.Row, BigDecimal> amount =
                line -> amounts.read(line.cells().getOrDefault("amount", "")).value();
        try {
            return table.rows().size() > 1
                    && !last.cells().containsKey("invoice_number")
                    && last.cells()
                            .getOrDefault("payee", "")
                            .matches("(?i)((grand )?total|totaal|sum|summe|gesamt(summe)?)?:?")
                    && table.rows().stream()
                                    .filter(line -> !line.equals(last))
                                    .map(amount)
                                    .reduce(BigDecimal.ZERO, BigDecimal::add)
                                    .compareTo(amount.apply(last))
                            == 0;
        } catch (InvalidInputException unreadable) {
            return false;
        }
    }

    private static JsonNode fieldsOf(CsvTable.Row line, AmountColumn amounts, List<String> inHeading) {
        if (line.problem() != null) {
            throw new InvalidInputException(line.problem());
        }
        Map<String, String> cells = new TreeMap<>(line.cells());
        if (cells.getOrDefault("invoice_number", "").matches("\\d(?:[.,]\\d+)?E\\+\\d+")) {
            throw new InvalidInputException(
                    "invoice_number was shortened by the spreadsheet. Format its column as text, and type it again");
        }

        if (cells.containsKey("amount")) {
            AmountColumn.Amount amount = amounts.read(cells.get("amount"));
            cells.put("amount", amount.value().toPlainString());
            currencyOf(Stream.concat(Stream.of(cells.getOrDefault("currency", ""), amount.mark()), inHeading.stream()))
                    .ifPresent(currency -> cells.put("currency", currency.getCurrencyCode()));
        }
        return Json.MAPPER.valueToTree(cells);
    }

    /** The currency's own cell, the amount's cell and its heading must agree. A sign that several currencies share fixes none. */
    private static Optional<Currency> currencyOf(Stream<String> marks) {
        List<Set<Currency>> meanings = marks.filter(mark -> !mark.isEmpty())
                .map(mark -> mark.matches("[A-Za-z]{3}") ? Set.of(Money.currency(mark)) : CurrencyMarks.sharing(mark))
                .toList();
        if (meanings.isEmpty()) {
            return Optional.empty();
        }
        List<Currency> shared = meanings.get(0).stream()
                .filter(one -> meanings.stream().allMatch(all -> all.contains(one)))
                .toList();
        if (shared.size() != 1) {
            throw new InvalidInputException(
                    "currency must be one code such as EUR, and the amount may have only that currency's sign or code beside its number");
        }
        return Optional.of(shared.get(0));
    }

    private BatchRow row(int number, @Nullable Integer line, @Nullable String payee, Supplier<JsonNode> fields) {
        try {
            RowRequest given = reader.read(fields.get(), RowRequest.class);
            Instant payAt = given.payAt() == null
                    ? null
                    : PayDay.read(given.payAt(), clock.instant().atZone(calendar.zoneOfOrders()));
            Schedule.requireAhead(payAt, clock.instant());
            BatchRow.RowTerms terms = new BatchRow.RowTerms(
                    given.payee(),
                    new Money(given.amount(), given.currency()).amount(),
                    given.currency(),
                    given.invoiceNumber(),
                    given.memo(),
                    payAt);
            return new BatchRow(number, line, terms, null, null, null, List.of(), List.of());
        } catch (InvalidInputException invalid) {
            BatchRow.RowTerms named = new BatchRow.RowTerms(
                    payee == null ? null : Labels.oneLine(Redaction.ofCardNumbers(payee)),
                    null,
                    null,
                    null,
                    null,
                    null);
            return new BatchRow(
                    number, line, named, null, null, null, List.of(requireNonNull(invalid.getMessage())), List.of());
        }
    }
}
