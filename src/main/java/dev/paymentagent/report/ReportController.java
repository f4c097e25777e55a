package dev.paymentagent.report;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentFilter;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.RefusedException;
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
import java.util.List;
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

/** The routes for closing the month. They take the filters of {@code GET /payments}, and show a caller what that shows it. */
@RestController
@Tag(name = "reports")
class ReportController {

    /** An export holds no database connection between its pages, however slowly it is downloaded. */
    private static final int PAGE = 500;
    /** Reports are the only requests that can read the whole ledger, so few may run at once. */
    private static final int EXPORTS_AT_ONCE = 2;

    private static final int TOTALS_AT_ONCE = 4;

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

    ReportController(PaymentQueryService payments, TotalsQuery totals, ResponseFactory responses) {
        this.payments = payments;
        this.totals = totals;
        this.responses = responses;
    }

    @GetMapping("/reports/totals")
    @Operation(summary = "Add up succeeded payments, for each group and currency")
    Totals getTotals(
            @AuthenticationPrincipal Caller caller,
            @ParameterObject GroupBy group,
            @ParameterObject PaymentFilter filter) {
        enter(sums);
        try {
            return new Totals(totals.totals(filter, caller.readablePaymentOwners(), group.groupings()));
        } finally {
            sums.release();
        }
    }

    @GetMapping("/reports/payments.csv")
    @Operation(summary = "Export payments and refunds, newest first")
    @ApiResponse(
            responseCode = "200",
            description = "UTF-8, with a byte order mark.",
            content = @Content(mediaType = "text/csv", schema = @Schema(type = "string")))
    void exportPayments(
            @AuthenticationPrincipal Caller caller, @ParameterObject PaymentFilter filter, HttpServletResponse response)
            throws IOException {
        enter(exports);
        try {
            // The first page is read before anything is sent, so that its failure is an ordinary error.
            List<Payment> first = payments.list(caller, filter, null, PAGE);
            response.setContentType("text/csv;charset=UTF-8");
            response.setHeader(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=\"payments.csv\"");
            response.flushBuffer();
            write(
                    caller,
                    first,
                    last -> payments.list(caller, filter, last, PAGE),
                    new BufferedWriter(new OutputStreamWriter(response.getOutputStream(), StandardCharsets.UTF_8)));
        } finally {
            exports.release();
        }
    }

    /** Passes it on to the server, which drops the connection. Any reply would make half a file look whole. */
    @ExceptionHandler
    void dropConnection(BrokenExportException broken) {
        throw broken;
    }

    private void write(Caller reader, List<Payment> first, Function<String, List<Payment>> pageAfter, Writer out)
            throws IOException {
        PaymentCsv csv = new PaymentCsv(out);
        try {
            for (List<Payment> page = first;
                    !page.isEmpty();
                    page = pageAfter.apply(page.get(page.size() - 1).id())) {
                for (Payment payment : page) {
                    csv.write(responses.payment(payment, reader));
                }
            }
        } catch (RuntimeException failure) {
            throw new BrokenExportException(failure);
        }
        out.flush();
    }

    private static void enter(Semaphore places) {
        if (!places.tryAcquire()) {
            throw new RefusedException(
                    ErrorCode.OVERLOADED, "Too many reports are being made at once. Please try again shortly.");
        }
    }
}
