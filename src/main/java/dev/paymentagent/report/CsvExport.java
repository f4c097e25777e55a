package dev.paymentagent.report;

import dev.paymentagent.json.EnumNames;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** Writes rows as CSV that a spreadsheet opens as it is. */
final class CsvExport<T> {

    /** Where a comma is the decimal sign, a spreadsheet splits on semicolons. So each delimiter comes with its decimal sign. */
    enum Delimiter {
        COMMA,
        SEMICOLON
    }

    record Column<T>(String name, Function<T, @Nullable Object> value) {}

    /** Without it, Excel reads the file in the computer's own code page. */
    private static final char BYTE_ORDER_MARK = '\uFEFF';

    /** A spreadsheet that is set to split on another sign than ours starts a cell after each of those, and after a line break. */
    private static final String FORMULA = "(^|[%s\\t\\r\\n])(?=[\\h\"]*[=+\\-@＝＋－＠])";

    private final CSVPrinter printer;
    private final List<Column<T>> columns;
    private final boolean semicolons;
    private final Pattern formula;
    private final ZoneId zone;

    CsvExport(Writer out, List<Column<T>> columns, Delimiter delimiter, ZoneId zone) throws IOException {
        this.columns = columns;
        this.semicolons = delimiter == Delimiter.SEMICOLON;
        this.formula = Pattern.compile(FORMULA.formatted(semicolons ? ";," : ";"));
        this.zone = zone;
        out.write(BYTE_ORDER_MARK);
        printer = new CSVPrinter(
                out,
                CSVFormat.RFC4180.builder().setDelimiter(semicolons ? ';' : ',').get());
        printer.printRecord(columns.stream().map(Column::name).toList());
    }

    void write(T row) throws IOException {
        for (Column<T> column : columns) {
            printer.print(cell(column.value().apply(row)));
        }
        printer.println();
    }

    private String cell(@Nullable Object value) {
        if (value instanceof BigDecimal amount) {
            return semicolons ? amount.toPlainString().replace('.', ',') : amount.toPlainString();
        }
        if (value instanceof Instant time) {
            // With the company's offset, a time begins with the day that the reports count it on.
            ZoneOffset offset = zone.getRules().getOffset(time);
            return time.plusSeconds(offset.getTotalSeconds()).toString().replace("Z", offset.getId());
        }
        if (value instanceof Enum<?> constant) {
            return EnumNames.of(constant);
        }
        return formula.matcher(Objects.toString(value, "")).replaceAll("$1'");
    }
}
