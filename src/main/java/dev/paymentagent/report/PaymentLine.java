package dev.paymentagent.report;

import dev.paymentagent.ledger.MovedAmounts;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.processing.PaymentResponse;
import dev.paymentagent.report.CsvExport.Column;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One row of the export of payments. Programs may read its columns by position, so a new one goes last.
 *
 * @param moved what it adds to the totals. Null if it adds nothing
 */
record PaymentLine(
        Payment payment,
        PaymentResponse shown,
        @Nullable MovedAmounts moved,
        @Nullable LocalDate movedOn) {

    static final List<Column<PaymentLine>> COLUMNS = List.of(
            shown("id", PaymentResponse::id),
            shown("created_at", PaymentResponse::createdAt),
            shown("settled_at", PaymentResponse::settledAt),
            shown("kind", PaymentResponse::kind),
            shown("status", PaymentResponse::status),
            shown("amount", PaymentResponse::amount),
            shown("currency", PaymentResponse::currency),
            shown("refunded", PaymentResponse::refunded),
            shown("disputed", PaymentResponse::disputed),
            shown(
                    "dispute",
                    payment ->
                            payment.dispute() == null ? null : payment.dispute().status()),
            shown("application_fee", PaymentResponse::applicationFee),
            shown("caller", PaymentResponse::caller),
            shown("payee", PaymentResponse::payee),
            shown("payee_name", PaymentResponse::payeeName),
            shown("customer", PaymentResponse::customer),
            shown("reference", PaymentResponse::reference),
            shown("invoice_number", PaymentResponse::invoiceNumber),
            shown("memo", PaymentResponse::memo),
            shown("refund_of", PaymentResponse::refundOf),
            shown("origin", PaymentResponse::origin),
            shown("pay_at", PaymentResponse::payAt),
            shown("decline_code", PaymentResponse::declineCode),
            shown("cause", PaymentResponse::cause),
            shown("flagged", PaymentResponse::flagged),
            shown("provider", PaymentResponse::provider),
            shown("provider_id", PaymentResponse::providerId),
            shown("run_id", PaymentResponse::runId),
            moved("signed_amount", MovedAmounts::net),
            moved("received", MovedAmounts::received),
            moved("paid_out", MovedAmounts::paidOut),
            new Column<>("moved_on", PaymentLine::movedOn),
            shown("rail", payment -> payment.rail().rail()),
            approval("approved_by", Payment.Review::by),
            approval("approved_at", Payment.Review::at),
            shown(
                    "first_approved_by",
                    payment -> payment.hold() == null || payment.hold().firstApproval() == null
                            ? null
                            : payment.hold().firstApproval().by()),
            shown("document_sha256", PaymentResponse::documentSha256));

    private static Column<PaymentLine> shown(String name, Function<PaymentResponse, @Nullable Object> field) {
        return new Column<>(name, line -> field.apply(line.shown()));
    }

    private static Column<PaymentLine> moved(String name, Function<MovedAmounts, BigDecimal> figure) {
        return new Column<>(
                name,
                line -> line.moved() == null
                        ? BigDecimal.ZERO.setScale(line.shown().amount().scale())
                        : figure.apply(line.moved()));
    }

    private static Column<PaymentLine> approval(String name, Function<Payment.Review, Object> part) {
        return new Column<>(
                name,
                line -> Optional.ofNullable(line.payment().reviews().approval())
                        .map(part)
                        .orElse(null));
    }
}
