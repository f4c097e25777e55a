package dev.paymentagent.ledger;

import dev.paymentagent.json.Json;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Origin;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.Rail;
import io.swagger.v3.oas.annotations.Parameter;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which payments a list, an export or a total is about. A null field does not filter. */
public record PaymentFilter(
        @Nullable PaymentStatus status,
        @Nullable String reference,
        @Nullable Boolean flagged,

        @Parameter(description = "When it was ordered. A time, or a date in payments.time-zone, inclusive.") @Nullable
        Instant from,

        @Parameter(description = "When it was ordered. A time, or a date in payments.time-zone, exclusive.") @Nullable
        Instant to,

        @Parameter(description = "When it got its final status. A time, or a date in payments.time-zone, inclusive.")
        @Nullable
        Instant settledFrom,

        @Parameter(description = "When it got its final status. A time, or a date in payments.time-zone, exclusive.")
        @Nullable
        Instant settledTo,

        @Parameter(
                description =
                        "When its money moved, was withdrawn by a dispute, or came back. A time, or a date in payments.time-zone, inclusive.")
        @Nullable
        Instant movedFrom,

        @Parameter(description = "The end of that period, exclusive.") @Nullable
        Instant movedTo,

        @Parameter(description = "One of the totals, to which the payment adds something.")
        Movements.@Nullable Figure countsIn,

        @Nullable String caller,
        @Parameter(description = "A payee's id.") @Nullable String payee,

        @Parameter(description = "A part of any name or id that its payee has had.") @Nullable
        String payeeName,

        @Parameter(description = "A customer's id, and not an e-mail address.") @Nullable
        String customer,

        @Nullable PaymentKind kind,
        @Parameter(description = "A charge's id.") @Nullable String refundOf,
        @Nullable String invoiceNumber,

        @Parameter(
                description =
                        "A part of a reference, an order or invoice number or a memo, whatever its case or accents. Or a whole id, ours or the provider's.")
        @Nullable
        String q,

        @Parameter(description = "The exact amount, in any currency.") @Nullable
        BigDecimal amount,

        @Nullable String currency,
        @Nullable Disputes dispute,
        @Nullable Origin origin,
        @Nullable Rail rail,

        @Parameter(description = "The id of a bank file that lists it.") @Nullable
        String bankFile,

        @Nullable String batchId) {

    public enum Disputes {
        OPEN,
        ANY
    }

    public PaymentFilter {
        currency = currency == null ? null : Money.currency(currency).getCurrencyCode();
        if (customer != null && customer.contains("@")) {
            throw new InvalidInputException(
                    "customer must be an id, because the ledger has no e-mail addresses. Each of the customer's payments shows it");
        }
        if (movedFrom != null && movedTo != null && movedFrom.isAfter(movedTo)) {
            throw new InvalidInputException("moved_from must not be after moved_to");
        }
        if (from != null && to != null && from.isAfter(to)) {
            throw new InvalidInputException("from must not be after to");
        }
        if (settledFrom != null && settledTo != null && settledFrom.isAfter(settledTo)) {
            throw new InvalidInputException("settled_from must not be after settled_to");
        }
    }

    public static PaymentFilter succeeded(Instant from, Instant to) {
        return of(Map.of("status", PaymentStatus.SUCCEEDED, "from", from, "to", to));
    }

    /** @param filters by their names in the API */
    public static PaymentFilter of(Map<String, ?> filters) {
        return Json.MAPPER.convertValue(filters, PaymentFilter.class);
    }

    /** Whether it is about the money that moved in a period, whatever has become of those payments since. */
    public boolean byMovement() {
        return movedFrom != null || movedTo != null;
    }
}
