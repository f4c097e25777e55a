package dev.paymentagent.agent.api;

import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Currency;

/** A stored payment with no free text in it, so that it can be shown to a model. */
public record PaymentSummary(
        String id,
        PaymentKind kind,
        PaymentStatus status,
        BigDecimal amount,
        Currency currency,
        BigDecimal refunded,
        Instant createdAt) {

    public Money money() {
        return new Money(amount, currency);
    }

    public Money refundable() {
        boolean refundable = kind == PaymentKind.CHARGE && status == PaymentStatus.SUCCEEDED;
        return new Money(refundable ? amount.subtract(refunded) : BigDecimal.ZERO, currency);
    }
}
