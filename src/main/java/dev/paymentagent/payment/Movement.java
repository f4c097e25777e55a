package dev.paymentagent.payment;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a provider is told about one charge or refund. It is frozen at the first commit, apart from {@code providerId}.
 *
 * @param id our id, from which the provider's idempotency keys derive
 * @param destination the payee's account; on a refund, that of the charge, whose transfer is then reversed
 * @param providerId the provider's id for this movement, once it is known and committed
 * @param chargeProviderId on a refund, the provider's id for the charge
 * @param tags ids and hashes for the provider to keep, so that a lost row can be rebuilt; never users' text
 * @param description the caller's memo
 */
public record Movement(
        String id,
        PaymentKind kind,
        Money money,
        Payer payer,
        @Nullable String destination,
        @Nullable String providerId,
        @Nullable String chargeProviderId,
        Map<String, String> tags,
        @Nullable String description) {

    /** A movement with no description. */
    public Movement(
            String id,
            PaymentKind kind,
            Money money,
            Payer payer,
            @Nullable String destination,
            @Nullable String providerId,
            @Nullable String chargeProviderId,
            Map<String, String> tags) {
        this(id, kind, money, payer, destination, providerId, chargeProviderId, tags, null);
    }

    public Movement withProviderId(String newId) {
        return new Movement(id, kind, money, payer, destination, newId, chargeProviderId, tags, description);
    }
}
