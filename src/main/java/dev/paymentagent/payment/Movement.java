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
 * @param onBehalfOf the account in whose name the charge is made, if that is not the merchant's
 * @param applicationFee what the merchant keeps. On a refund it is the charge's whole fee, of which a share goes back
 * @param generation 0, unless an earlier try left this charge unpaid. See {@link PaymentProvider#preparesAgain}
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
        @Nullable String description,
        @Nullable String onBehalfOf,
        @Nullable Money applicationFee,
        int generation,
        ProviderOptions options) {

    /** A first try, in the merchant's name, with no description, fee or options. */
    public Movement(
            String id,
            PaymentKind kind,
            Money money,
            Payer payer,
            @Nullable String destination,
            @Nullable String providerId,
            @Nullable String chargeProviderId,
            Map<String, String> tags) {
        this(
                id,
                kind,
                money,
                payer,
                destination,
                providerId,
                chargeProviderId,
                tags,
                null,
                null,
                null,
                0,
                ProviderOptions.NONE);
    }

    public Movement withProviderId(String newId) {
        return new Movement(
                id,
                kind,
                money,
                payer,
                destination,
                newId,
                chargeProviderId,
                tags,
                description,
                onBehalfOf,
                applicationFee,
                generation,
                options);
    }

    /** Our id, with the generation if it is not the first. Idempotency keys derive from this. */
    public String generationId() {
        return generation == 0 ? id : id + "." + generation;
    }
}
