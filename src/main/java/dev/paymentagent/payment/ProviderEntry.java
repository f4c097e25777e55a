package dev.paymentagent.payment;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One charge or refund, as the provider has recorded it.
 *
 * @param paymentId our id, or null if the entry was not made by this service
 * @param state PAID, PROCESSING, OPEN or CLOSED
 * @param payer null on a refund
 */
public record ProviderEntry(
        String providerId,
        @Nullable String paymentId,
        PaymentKind kind,
        Money money,
        ProviderAnswer.Kind state,
        @Nullable Payer payer,
        @Nullable String destination,
        Map<String, String> tags,
        Instant createdAt) {}
