package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.payment.DisputeStatus;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.ProviderDispute;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Currency;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A dispute of a charge. A charge's row stores a list of these.
 *
 * @param id the provider's
 * @param withdrawn what it has taken back. If it is not stored, the status says
 */
public record Dispute(
        String id,
        DisputeStatus status,
        BigDecimal amount,
        Currency currency,
        String reason,
        Instant openedAt,
        @Nullable BigDecimal withdrawn) {

    public Dispute {
        withdrawn = new Money(
                        requireNonNullElse(withdrawn, status.withdrawsMoney() ? amount : BigDecimal.ZERO), currency)
                .amount();
    }

    public static Dispute of(ProviderDispute found) {
        return new Dispute(
                found.providerId(),
                found.status(),
                found.money().amount(),
                found.money().currency(),
                found.reason(),
                found.createdAt(),
                found.withdrawn());
    }

    @Override
    public BigDecimal withdrawn() {
        return requireNonNull(withdrawn);
    }

    /** What the disputes have taken back of a charge. One in another currency is taken to be for the whole charge. */
    static Money withdrawnOf(List<Dispute> disputes, Money charged) {
        return new Money(
                disputes.stream()
                        .filter(dispute -> dispute.withdrawn().signum() > 0)
                        .map(dispute ->
                                dispute.currency().equals(charged.currency()) ? dispute.withdrawn() : charged.amount())
                        .reduce(BigDecimal.ZERO, BigDecimal::add),
                charged.currency());
    }

    static List<Dispute> lost(List<Dispute> disputes) {
        return disputes.stream()
                .filter(dispute -> dispute.status() == DisputeStatus.LOST)
                .toList();
    }

    /** Whether all of the charge was lost. A payee keeps what it was sent, so a debt to a payee stays paid. */
    static boolean leaveDebtUnpaid(List<Dispute> disputes, PaymentTerms charge) {
        return charge.recipient().destination() == null
                && !charge.money()
                        .exceeds(withdrawnOf(lost(disputes), charge.money()).amount());
    }
}
