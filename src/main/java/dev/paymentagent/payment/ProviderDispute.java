package dev.paymentagent.payment;

import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A payer's challenge to a charge, as the provider has recorded it.
 *
 * @param chargeProviderId null if the provider does not say which charge it is about
 * @param reason a short machine code such as {@code fraudulent}
 * @param withdrawn what it has taken from the merchant's balance, in the dispute's currency and without any fee
 */
public record ProviderDispute(
        String providerId,
        @Nullable String chargeProviderId,
        DisputeStatus status,
        Money money,
        String reason,
        Instant createdAt,
        BigDecimal withdrawn) {

    /** For a provider that takes the whole amount when a dispute opens, and returns it if the dispute is won. */
    public ProviderDispute(
            String providerId,
            @Nullable String chargeProviderId,
            DisputeStatus status,
            Money money,
            String reason,
            Instant createdAt) {
        this(
                providerId,
                chargeProviderId,
                status,
                money,
                reason,
                createdAt,
                status.withdrawsMoney() ? money.amount() : BigDecimal.ZERO);
    }
}
