package dev.paymentagent.batch;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.Rail;
import dev.paymentagent.processing.PaymentResponse;
import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Comparator;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A payment run.
 *
 * @param count of all its rows
 * @param totals of the rows that are paid or may still be, for each currency
 * @param problems how many rows have one
 * @param rows left out in a list
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
record BatchResponse(
        String id,
        String caller,
        BatchStatus status,
        int count,
        List<BatchTotal> totals,
        long problems,
        List<String> warnings,
        Instant createdAt,
        @Nullable Instant expiresAt,

        @Schema(
                description =
                        "While any row is held. Send it with an approval, which is then refused if the batch has changed.")
        @Nullable
        String stateToken,

        @Nullable List<RowResponse> rows) {

    enum BatchStatus {
        DRAFT,
        AWAITING_APPROVAL,
        /** No row is held any longer, and at least one was approved. */
        APPROVED,
        /** Every row was rejected or withdrawn, or has expired. */
        CANCELLED
    }

    record BatchTotal(Currency currency, BigDecimal amount, int count) {
        static List<BatchTotal> of(List<Money> amounts) {
            return amounts.stream().collect(groupingBy(Money::currency)).entrySet().stream()
                    .map(same -> new BatchTotal(
                            same.getKey(),
                            same.getValue().stream().map(Money::amount).reduce(BigDecimal.ZERO, BigDecimal::add),
                            same.getValue().size()))
                    .sorted(Comparator.comparing(total -> total.currency().getCurrencyCode()))
                    .toList();
        }
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record RowResponse(
            int row,
            @Nullable Integer line,
            @JsonUnwrapped BatchRow.RowTerms terms,
            @Nullable String payeeName,
            @Nullable Rail rail,
            @Nullable String account,
            List<String> problems,
            List<String> warnings,
            @Nullable String paymentId,
            @Nullable PaymentStatus status,
            PaymentResponse.@Nullable ProviderStatus providerStatus,
            @Nullable String remittance) {}

    /** @param refusals why a payment was not approved just now, by its id */
    static BatchResponse of(
            Batch batch,
            List<Payment> payments,
            Set<String> possibleCopies,
            @Nullable String stateToken,
            Map<String, String> refusals,
            boolean withRows) {
        Map<String, Payment> byId = payments.stream().collect(Collectors.toMap(Payment::id, payment -> payment));
        List<RowResponse> rows = batch.rows().stream()
                .map(row -> Optional.ofNullable(batch.lines().paymentIds().get(row.row()))
                        .map(byId::get)
                        .map(payment -> rowOf(row, payment, refusals.get(payment.id())))
                        .orElseGet(() -> new RowResponse(
                                row.row(),
                                row.line(),
                                row.terms(),
                                row.payeeName(),
                                row.rail(),
                                row.account(),
                                row.problems(),
                                row.warnings(),
                                null,
                                null,
                                null,
                                null)))
                .toList();
        List<Money> owed = batch.submittedAt() == null
                ? batch.rows().stream()
                        .filter(row -> row.problems().isEmpty())
                        .map(row -> row.terms().money())
                        .toList()
                : payments.stream()
                        .filter(payment -> payment.waiting() || payment.reservesAmount())
                        .map(payment -> payment.terms().money())
                        .toList();
        Optional<Instant> expiry = payments.stream()
                .filter(payment -> payment.status() == PaymentStatus.AWAITING_APPROVAL)
                .map(held -> requireNonNull(held.reviews().hold()).expiresAt())
                .min(Comparator.naturalOrder());
        BatchStatus status = batch.submittedAt() == null
                ? BatchStatus.DRAFT
                : expiry.isPresent()
                        ? BatchStatus.AWAITING_APPROVAL
                        : payments.stream().allMatch(payment -> payment.status() == PaymentStatus.CANCELLED)
                                ? BatchStatus.CANCELLED
                                : BatchStatus.APPROVED;
        return new BatchResponse(
                batch.id(),
                batch.caller(),
                status,
                rows.size(),
                BatchTotal.of(owed),
                rows.stream().filter(row -> !row.problems().isEmpty()).count(),
                Stream.concat(Stream.ofNullable(batch.warningAbout(possibleCopies)), batch.lines().warnings().stream())
                        .toList(),
                batch.createdAt(),
                expiry.orElse(null),
                stateToken,
                withRows ? rows : null);
    }

    /** The payment's own account is shown, because the directory may have changed between the draft and its submission. */
    private static RowResponse rowOf(BatchRow row, Payment payment, @Nullable String refusal) {
        PaymentTerms.Recipient recipient = payment.terms().recipient();
        Stream<String> whyHeld = Stream.ofNullable(payment.reviews().hold())
                .filter(any -> payment.status() == PaymentStatus.AWAITING_APPROVAL)
                .flatMap(hold -> Stream.concat(
                        Stream.of(hold.reason()).filter(reason -> !reason.equals(BatchService.HOLD_REASON)),
                        Stream.ofNullable(hold.firstApproval())
                                .map(first -> first.by() + " has approved it, and a second person must too.")));
        Stream<String> whyFlagged =
                Stream.ofNullable(payment.tracking().flag()).map(flag -> "It " + flag.words() + ".");
        return new RowResponse(
                row.row(),
                row.line(),
                row.terms(),
                recipient.payeeName(),
                payment.terms().rail(),
                recipient.destination(),
                Stream.ofNullable(refusal).toList(),
                Stream.concat(whyHeld, whyFlagged).toList(),
                payment.id(),
                payment.status(),
                PaymentResponse.ProviderStatus.of(payment),
                recipient.transfer() == null ? null : recipient.transfer().remittance());
    }
}
