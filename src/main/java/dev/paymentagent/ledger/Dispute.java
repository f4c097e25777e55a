package dev.paymentagent.ledger;

import dev.paymentagent.payment.DisputeStatus;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.ProviderDispute;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Currency;
import java.util.List;

/**
 * A dispute of a charge. A charge's row stores a list of these.
 *
 * @param id the provider's
 */
public record Dispute(
        String id, DisputeStatus status, BigDecimal amount, Currency currency, String reason, Instant openedAt) {

    public static Dispute of(ProviderDispute found) {
        return new Dispute(
                found.providerId(),
                found.status(),
                found.money().amount(),
                found.money().currency(),
                found.reason(),
                found.createdAt());
    }

    /** What the disputes have taken back of a charge. One in another currency is taken to be for the whole charge. */
    static Money withdrawn(List<Dispute> disputes, Money charged) {
        return new Money(
                disputes.stream()
                        .filter(dispute -> dispute.status().withdrawsMoney())
                        .map(dispute ->
                                dispute.currency().equals(charged.currency()) ? dispute.amount() : charged.amount())
                        .reduce(BigDecimal.ZERO, BigDecimal::add),
                charged.currency());
    }

    static boolean anyLost(List<Dispute> disputes) {
        return disputes.stream().anyMatch(dispute -> dispute.status() == DisputeStatus.LOST);
    }
}
