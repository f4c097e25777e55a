package dev.paymentagent.provider.sandbox;

import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.ProviderDispute;
import dev.paymentagent.payment.ProviderEntry;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Where the sandbox keeps its entries, its mode and its count of calls. */
public interface SandboxBooks {

    /** Adds {@code calls} to the call count, and runs the work with the current mode. Nobody else changes that charge meanwhile. */
    <T> T exclusively(String chargeId, int calls, Function<SandboxMode, T> work);

    Optional<SandboxEntry> find(String id);

    /** Adds the entry, or updates its state and code. Call it inside {@link #exclusively}. */
    void save(SandboxEntry entry);

    List<SandboxEntry> refundsOf(String chargeId);

    /** The charges that the service did not make. Very old ones may be left out. */
    List<SandboxEntry> outsideCharges();

    /** Adds the dispute, or updates its status. */
    void save(ProviderDispute dispute);

    /** Oldest first. */
    List<ProviderDispute> disputes();

    /** Oldest first, in {@code [from, to)}. */
    List<SandboxEntry> createdBetween(Instant from, Instant to);

    void switchTo(SandboxMode mode);

    SandboxStatus status();

    /** Finds a stored entry, or one of the shop's charges. */
    default Optional<SandboxEntry> find(String id, Instant now) {
        return id.startsWith("sbx_shop_")
                ? SandboxShop.charges(now)
                        .filter(charge -> charge.id().equals(id))
                        .findFirst()
                : find(id);
    }

    default Optional<ProviderDispute> disputeOf(String chargeId) {
        return disputes().stream()
                .filter(dispute -> chargeId.equals(dispute.chargeProviderId()))
                .findFirst();
    }

    /** What has not been refunded of a charge. */
    default Money leftOf(SandboxEntry charge) {
        return refundsOf(charge.id()).stream()
                .map(SandboxEntry::toProviderEntry)
                .filter(ProviderEntry::movesMoney)
                .map(ProviderEntry::money)
                .reduce(charge.movement().money(), Money::minus);
    }
}
