package dev.paymentagent.report;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.admission.Turns;
import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.audit.AuditLog;
import dev.paymentagent.audit.AuditQuery;
import dev.paymentagent.calendar.CompanyCalendar;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.ledger.Movements;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentFilter;
import dev.paymentagent.processing.PaymentQueryService;
import dev.paymentagent.processing.ResponseFactory;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.validation.constraints.Pattern;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpHeaders;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The routes for closing the month. Those about payments take the filters of {@code GET /payments}, and show a caller what that shows it. */
@RestController
@Tag(name = "reports")
class ReportController {

    /** An export holds no database connection between its pages, however slowly it is downloaded. */
    private static final int PAGE = 500;
    /** Reports are the only requests that can read the whole ledger, so few may run at once. */
    private static final int EXPORTS_AT_ONCE = 2;

    private static final int TOTALS_AT_ONCE = 4;

    private static final String BUSY = "Too many reports are being made at once.";

    record GroupBy(
            @Parameter(
                    description =
                            "caller, payee, customer or day, or several with commas. Without it, there is one row for each currency.")
            @Pattern(
                    regexp = "^(caller|payee|customer|day)(,(caller|payee|customer|day)){0,3}$",
                    message = "must be caller, payee, customer or day, or several with commas")
            @Nullable
            String by) {

        Set<GroupTotal.Grouping> groupings() {
            return Stream.ofNullable(by)
                    .flatMap(names -> Stream.of(names.split(",")))
                    .map(name -> EnumNames.parse(GroupTotal.Grouping.class, "by", name))
                    .collect(Collectors.toSet());
        }
    }

    record Totals(List<GroupTotal> data) {}

    record Format(
            @Parameter(description = "With semicolon, amounts have a decimal comma. comma, if absent.")
            CsvExport.@Nullable Delimiter delimiter) {}

    private static final List<CsvExport.Column<AuditEntry>> AUDIT_COLUMNS = List.of(
            new CsvExport.Column<>("id", AuditEntry::id),
            new CsvExport.Column<>("at", AuditEntry::at),
            new CsvExport.Column<>("actor", AuditEntry::actor),
            new CsvExport.Column<>("action", AuditEntry::action),
            new CsvExport.Column<>("subject_type", AuditEntry::subjectType),
            new CsvExport.Column<>("subject_id", AuditEntry::subjectId),
            new CsvExport.Column<>("reason", AuditEntry::reason),
            new CsvExport.Column<>("before", AuditEntry::before),
            new CsvExport.Column<>("after", AuditEntry::after));

    /** A failure after the first rows have gone out. */
    private static final class BrokenExportException extends RuntimeException {
        BrokenExportException(RuntimeException cause) {
            super("An export broke off", cause);
        }
    }

    private final Semaphore exports = new Semaphore(EXPORTS_AT_ONCE);
    private final Semaphore sums = new Semaphore(TOTALS_AT_ONCE);

    private final PaymentQueryService payments;
    private final TotalsQuery totals;
    private final ResponseFactory responses;
    private final Movements movements;
    private final AuditLog audit;
    private final CompanyCalendar calendar;

    ReportController(
            PaymentQueryService payments,
            TotalsQuery totals,
            ResponseFactory responses,
            Movements movements,
            AuditLog audit,
            CompanyCalendar calendar) {
        this.payments = payments;
        this.totals = totals;
        this.responses = responses;
        this.movements = movements;
        this.audit = audit;
        this.calendar = calendar;
    }

    @GetMapping("/reports/totals")
    @Operation(summary = "Add up the money that has moved, for each group and currency")
    Totals getTotals(
            @AuthenticationPrincipal Caller caller,
            @ParameterObject GroupBy group,
            @ParameterObject PaymentFilter filter) {
        return Turns.take(
                sums,
                Duration.ZERO,
                BUSY,
                () -> new Totals(totals.totals(filter, caller.readablePaymentOwners(), group.groupings())));
    }

    @GetMapping("/reports/payments.csv")
    @Operation(summary = "Export payments and refunds, newest first")
    @ApiResponse(
            responseCode = "200",
            description = "UTF-8, with a byte order mark.",
            content = @Content(mediaType = "text/csv", schema = @Schema(type = "string")))
    void exportPayments(
            @AuthenticationPrincipal Caller caller,
            @ParameterObject PaymentFilter filter,
            @ParameterObject Format format,
            HttpServletResponse response)
            throws IOException {
        export(
                "payments.csv",
                PaymentLine.COLUMNS,
                format,
                last -> linesOf(
                        payments.list(
                                caller,
                                filter,
                                last == null ? null : last.payment().id(),
                                PAGE),
                        filter,
                        caller),
                response);
    }

    @GetMapping("/audit.csv")
    @Operation(summary = "Export the audit trail, newest first (admin, operator, viewer)")
    @ApiResponse(
            responseCode = "200",
            description = "UTF-8, with a byte order mark.",
            content = @Content(mediaType = "text/csv", schema = @Schema(type = "string")))
    void exportAuditTrail(
            @ParameterObject AuditQuery query, @ParameterObject Format format, HttpServletResponse response)
            throws IOException {
        export(
                "audit.csv",
                AUDIT_COLUMNS,
                format,
                last -> audit.newest(query, last == null ? null : last.id(), PAGE),
                response);
    }

    /** Passes it on to the server, which drops the connection. Any reply would make half a file look whole. */
    @ExceptionHandler
    void dropConnection(BrokenExportException broken) {
        throw broken;
    }

    private List<PaymentLine> linesOf(List<Payment> page, PaymentFilter filter, Caller reader) {
        Map<String, Movements.Total> moved = movements.of(page, filter);
        return page.stream()
                .map(payment -> {
                    Movements.Total own = moved.get(payment.id());
                    Instant at = own == null
                            ? null
                            : filter.byMovement()
                                    ? own.lastMovedAt()
                                    : payment.result().settledAt();
                    return new PaymentLine(
                            payment,
                            responses.payment(payment, reader),
                            own == null ? null : own.amounts(),
                            at == null ? null : calendar.dayOf(at));
                })
                .toList();
    }

    /** @param pageAfter is given the last row so far, or null at first */
    private <T> void export(
            String name,
            List<CsvExport.Column<T>> columns,
            Format format,
            Function<@Nullable T, List<T>> pageAfter,
            HttpServletResponse response)
            throws IOException {
        Turns.take(exports, Duration.ZERO, BUSY, () -> {
            // The first page is read before anything is sent, so that its failure is an ordinary error.
            List<T> page = pageAfter.apply(null);
            response.setContentType("text/csv;charset=UTF-8");
            response.setHeader(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=\"" + name + "\"");
            response.flushBuffer();
            Writer out = new BufferedWriter(new OutputStreamWriter(response.getOutputStream(), StandardCharsets.UTF_8));
            CsvExport<T> csv = new CsvExport<>(
                    out,
                    columns,
                    requireNonNullElse(format.delimiter(), CsvExport.Delimiter.COMMA),
                    calendar.timeZone());
            try {
                for (; !page.isEmpty(); page = pageAfter.apply(page.get(page.size() - 1))) {
                    for (T row : page) {
                        csv.write(row);
                    }
                }
            } catch (RuntimeException failure) {
                throw new BrokenExportException(failure);
            }
            out.flush();
            return true;
        });
    }
}
