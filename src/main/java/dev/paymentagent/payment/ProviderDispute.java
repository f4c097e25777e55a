package dev.paymentagent.payment;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A payer's challenge to a charge, as the provider has recorded it.
 *
 * @param chargeProviderId null if the provider does not say which charge it is about
 * @param reason a short machine code such as {@code fraudulent}
 */
public record ProviderDispute(
        String providerId,
        @Nullable String chargeProviderId,
        DisputeStatus status,
        Money money,
        String reason,
        Instant createdAt) {}
