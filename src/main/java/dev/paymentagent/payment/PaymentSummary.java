package dev.paymentagent.payment;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/** The facts of a stored payment. Only its customer is text that someone chose. */
public record PaymentSummary(
        String id,
        PaymentKind kind,
        PaymentStatus status,
        BigDecimal amount,
        Currency currency,
        BigDecimal refunded,
        Instant createdAt,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable BigDecimal disputed,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String customer) {

    public PaymentSummary(
            String id,
            PaymentKind kind,
            PaymentStatus status,
            BigDecimal amount,
            Currency currency,
            BigDecimal refunded,
            Instant createdAt) {
        this(id, kind, status, amount, currency, refunded, createdAt, null, null);
    }

    /** What a model may be shown. */
    public PaymentSummary withoutCustomer() {
        return new PaymentSummary(id, kind, status, amount, currency, refunded, createdAt, disputed, null);
    }

    public Money money() {
        return new Money(amount, currency);
    }

    public Money refundable() {
        boolean refundable = kind == PaymentKind.CHARGE && status == PaymentStatus.SUCCEEDED;
        BigDecimal left = amount.subtract(refunded).subtract(requireNonNullElse(disputed, BigDecimal.ZERO));
        return new Money(refundable ? left.max(BigDecimal.ZERO) : BigDecimal.ZERO, currency);
    }
}
