package dev.paymentagent.payment;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * The facts of a payment. Only its customer and its details are text that someone chose.
 *
 * @param id the provider's id, for a charge that the ledger does not have
 * @param details set if it was found by a search for charges
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record PaymentSummary(
        String id,
        PaymentKind kind,
        PaymentStatus status,
        BigDecimal amount,
        Currency currency,
        BigDecimal refunded,
        Instant createdAt,
        @Nullable BigDecimal disputed,
        @Nullable String customer,
        @Nullable ChargeDetails details) {

    /** What tells one charge from another. */
    public record ChargeDetails(
            String providerId,
            @Nullable String order,
            @Nullable String description,
            @Nullable String customerName) {}

    public PaymentSummary(
            String id,
            PaymentKind kind,
            PaymentStatus status,
            BigDecimal amount,
            Currency currency,
            BigDecimal refunded,
            Instant createdAt) {
        this(id, kind, status, amount, currency, refunded, createdAt, null, null, null);
    }

    /** What a model may be shown. */
    public PaymentSummary withoutCustomer() {
        return new PaymentSummary(id, kind, status, amount, currency, refunded, createdAt, disputed, null, null);
    }

    /** Whether the word is this charge's order number, in any letter case and with or without its "#". */
    public boolean isOfOrder(String word) {
        return details != null
                && details.order() != null
                && details.order().replaceFirst("^#", "").equalsIgnoreCase(word.replaceFirst("^#", ""));
    }

    /** Whether the word is our id for it, or the provider's. A model may change an id's letter case. */
    public boolean hasId(String word) {
        return id.equalsIgnoreCase(word)
                || (details != null && details.providerId().equalsIgnoreCase(word));
    }

    public Money money() {
        return new Money(amount, currency);
    }

    /** A provider refunds no part of a charge from which a dispute has taken money. */
    public Money refundable() {
        boolean refundable = kind == PaymentKind.CHARGE
                && status == PaymentStatus.SUCCEEDED
                && (disputed == null || disputed.signum() == 0);
        return new Money(refundable ? amount.subtract(refunded).max(BigDecimal.ZERO) : BigDecimal.ZERO, currency);
    }
}
