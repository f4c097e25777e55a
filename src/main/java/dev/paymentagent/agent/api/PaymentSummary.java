package dev.paymentagent.agent.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/** A stored payment with no free text in it, so that it can be shown to a model. */
public record PaymentSummary(
        String id,
        PaymentKind kind,
        PaymentStatus status,
        BigDecimal amount,
        Currency currency,
        BigDecimal refunded,
        Instant createdAt,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable BigDecimal disputed) {

    public PaymentSummary(
            String id,
            PaymentKind kind,
            PaymentStatus status,
            BigDecimal amount,
            Currency currency,
            BigDecimal refunded,
            Instant createdAt) {
        this(id, kind, status, amount, currency, refunded, createdAt, null);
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
