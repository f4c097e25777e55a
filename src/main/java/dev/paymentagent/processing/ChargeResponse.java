package dev.paymentagent.processing;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.payment.Customer;
import dev.paymentagent.payment.PaymentSummary;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A paid charge, whoever made it.
 *
 * @param customer null for a guest
 * @param paymentId present if the ledger has it
 */
public record ChargeResponse(
        String providerId,
        BigDecimal amount,
        Currency currency,
        Instant createdAt,
        @Nullable String description,
        @Nullable String order,
        @Nullable String customer,
        @Nullable String customerName,
        BigDecimal refundable,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String paymentId) {

    /**
     * @param data newest first
     * @param more whether older charges were left out. An order number finds those
     */
    public record Charges(List<ChargeResponse> data, boolean more) {}

    static ChargeResponse of(PaymentSummary charge) {
        PaymentSummary.ChargeDetails details = requireNonNull(charge.details());
        return new ChargeResponse(
                details.providerId(),
                charge.amount(),
                charge.currency(),
                charge.createdAt(),
                details.description(),
                details.order(),
                Optional.ofNullable(charge.customer())
                        .filter(Customer::isProvidersId)
                        .orElse(null),
                details.customerName(),
                charge.refundable().amount(),
                charge.id().equals(details.providerId()) ? null : charge.id());
    }
}
