package dev.paymentagent.ledger;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Origin;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.Rail;
import io.swagger.v3.oas.annotations.Parameter;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Which payments a list, an export or a total is about. A null field does not filter. */
public record PaymentFilter(
        @Nullable PaymentStatus status,
        @Nullable String reference,
        @Nullable Boolean flagged,

        @Parameter(description = "When it was ordered. A time or a UTC date, inclusive.") @Nullable
        Instant from,

        @Parameter(description = "When it was ordered. A time or a UTC date, exclusive.") @Nullable
        Instant to,

        @Parameter(description = "When it got its final status. A time or a UTC date, inclusive.") @Nullable
        Instant settledFrom,

        @Parameter(description = "When it got its final status. A time or a UTC date, exclusive.") @Nullable
        Instant settledTo,

        @Nullable String caller,
        @Parameter(description = "A payee's id.") @Nullable String payee,
        @Nullable String customer,
        @Nullable PaymentKind kind,
        @Parameter(description = "A charge's id.") @Nullable String refundOf,
        @Nullable String invoiceNumber,

        @Parameter(
                description =
                        "A part of a reference, an order or invoice number or a memo, whatever its case or accents.")
        @Nullable
        String q,

        @Parameter(description = "The exact amount, in any currency.") @Nullable
        BigDecimal amount,

        @Nullable Origin origin,
        @Nullable Rail rail,

        @Parameter(description = "The id of a bank file that lists it.") @Nullable
        String bankFile,

        @Nullable String batchId) {

    public PaymentFilter {
        if (from != null && to != null && from.isAfter(to)) {
            throw new InvalidInputException("from must not be after to");
        }
        if (settledFrom != null && settledTo != null && settledFrom.isAfter(settledTo)) {
            throw new InvalidInputException("settled_from must not be after settled_to");
        }
    }

    public static PaymentFilter succeeded(Instant from, Instant to) {
        return new PaymentFilter(
                PaymentStatus.SUCCEEDED,
                null,
                null,
                from,
                to,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null);
    }
}
