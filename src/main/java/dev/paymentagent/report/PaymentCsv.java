package dev.paymentagent.report;

import dev.paymentagent.json.EnumNames;
import dev.paymentagent.processing.PaymentResponse;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** Writes payments as CSV that a spreadsheet opens as it is. Each column has the name of the API's field. */
final class PaymentCsv {

    /** Without it, Excel reads the file in the computer's own code page. */
    private static final char BYTE_ORDER_MARK = '\uFEFF';

    /**
     * Where a spreadsheet could see the start of a formula. One that is set to split on semicolons or tabs starts a cell
     * after each of those too, and after a line break.
     */
    private static final Pattern FORMULA = Pattern.compile("(^|[;\\t\\r\\n])(?=[\\h\"]*[=+\\-@＝＋－＠])");

    private record Column(String name, Function<PaymentResponse, @Nullable Object> value) {}

    private static final List<Column> COLUMNS = List.of(
            new Column("id", PaymentResponse::id),
            new Column("created_at", PaymentResponse::createdAt),
            new Column("settled_at", PaymentResponse::settledAt),
            new Column("kind", PaymentResponse::kind),
            new Column("status", PaymentResponse::status),
            new Column("amount", PaymentResponse::amount),
            new Column("currency", PaymentResponse::currency),
            new Column("refunded", PaymentResponse::refunded),
            new Column("disputed", PaymentResponse::disputed),
            new Column(
                    "dispute",
                    payment ->
                            payment.dispute() == null ? null : payment.dispute().status()),
            new Column("application_fee", PaymentResponse::applicationFee),
            new Column("caller", PaymentResponse::caller),
            new Column("payee", PaymentResponse::payee),
            new Column("payee_name", PaymentResponse::payeeName),
            new Column("customer", PaymentResponse::customer),
            new Column("reference", PaymentResponse::reference),
            new Column("invoice_number", PaymentResponse::invoiceNumber),
            new Column("memo", PaymentResponse::memo),
            new Column("refund_of", PaymentResponse::refundOf),
            new Column("origin", PaymentResponse::origin),
            new Column("pay_at", PaymentResponse::payAt),
            new Column("decline_code", PaymentResponse::declineCode),
            new Column("cause", PaymentResponse::cause),
            new Column("flagged", PaymentResponse::flagged),
            new Column("provider", PaymentResponse::provider),
            new Column("provider_id", PaymentResponse::providerId),
            new Column("run_id", PaymentResponse::runId));

    private final CSVPrinter printer;

    PaymentCsv(Writer out) throws IOException {
        out.write(BYTE_ORDER_MARK);
        printer = new CSVPrinter(out, CSVFormat.RFC4180);
        printer.printRecord(COLUMNS.stream().map(Column::name).toList());
    }

    void write(PaymentResponse payment) throws IOException {
        for (Column column : COLUMNS) {
            printer.print(cell(column.value().apply(payment)));
        }
        printer.println();
    }

    private static String cell(@Nullable Object value) {
        if (value instanceof String text) {
            return FORMULA.matcher(text).replaceAll("$1'");
        }
        if (value instanceof Enum<?> constant) {
            return EnumNames.of(constant);
        }
        return value instanceof BigDecimal amount ? amount.toPlainString() : Objects.toString(value, "");
    }
}
