package dev.paymentagent.payment;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One charge or refund, as the provider has recorded it.
 *
 * @param paymentId our id, or null if the entry was not made by this service
 * @param state PAID, PROCESSING, OPEN or CLOSED
 * @param payer null on a refund
 * @param chargeProviderId on a refund, the provider's id for the charge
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
        Instant createdAt,
        @Nullable String chargeProviderId,
        @Nullable Money applicationFee) {

    /** An entry with no fee, and no link from a refund to its charge. */
    public ProviderEntry(
            String providerId,
            @Nullable String paymentId,
            PaymentKind kind,
            Money money,
            ProviderAnswer.Kind state,
            @Nullable Payer payer,
            @Nullable String destination,
            Map<String, String> tags,
            Instant createdAt) {
        this(providerId, paymentId, kind, money, state, payer, destination, tags, createdAt, null, null);
    }

    public ProviderEntry paidBy(Payer known) {
        return new ProviderEntry(
                providerId,
                paymentId,
                kind,
                money,
                state,
                known,
                destination,
                tags,
                createdAt,
                chargeProviderId,
                applicationFee);
    }

    /** Whether the money has moved, or is moving. */
    public boolean movesMoney() {
        return state == ProviderAnswer.Kind.PAID || state == ProviderAnswer.Kind.PROCESSING;
    }

    /** The terms of this charge. It may have been made with no saved customer, and a refund of it needs none. */
    public PaymentTerms chargeTerms(
            String runId,
            String caller,
            @Nullable String payee,
            @Nullable String payeeName,
            Labels labels,
            PaymentTerms.Source source) {
        return new PaymentTerms(
                runId,
                caller,
                kind,
                money,
                requireNonNullElse(payer, Payer.NONE),
                new PaymentTerms.Recipient(payee, payeeName, destination, null, applicationFee),
                null,
                labels,
                source);
    }
}
