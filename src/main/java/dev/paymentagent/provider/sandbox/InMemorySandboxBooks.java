package dev.paymentagent.provider.sandbox;

import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.ProviderDispute;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Stores the sandbox in memory. Replay uses it, so that a replayed payment touches no database. */
final class InMemorySandboxBooks implements SandboxBooks {

    private final Map<String, SandboxEntry> entries = new LinkedHashMap<>();
    private final Map<String, ProviderDispute> disputes = new LinkedHashMap<>();
    private SandboxMode mode = SandboxMode.UP;
    private long callCount;

    @Override
    public synchronized <T> T exclusively(String chargeId, int calls, Function<SandboxMode, T> work) {
        callCount += calls;
        return work.apply(mode);
    }

    @Override
    public synchronized Optional<SandboxEntry> find(String id) {
        return Optional.ofNullable(entries.get(id));
    }

    @Override
    public synchronized void save(SandboxEntry entry) {
        entries.put(entry.id(), entry);
    }

    @Override
    public synchronized List<SandboxEntry> refundsOf(String chargeId) {
        return entries.values().stream()
                .filter(entry -> chargeId.equals(entry.movement().chargeProviderId()))
                .toList();
    }

    @Override
    public synchronized void save(ProviderDispute dispute) {
        disputes.put(dispute.providerId(), dispute);
    }

    @Override
    public synchronized List<ProviderDispute> disputes() {
        return List.copyOf(disputes.values());
    }

    @Override
    public synchronized List<SandboxEntry> createdBetween(Instant from, Instant to) {
        return entries.values().stream()
                .filter(entry ->
                        !entry.createdAt().isBefore(from) && entry.createdAt().isBefore(to))
                .toList();
    }

    @Override
    public synchronized void switchTo(SandboxMode newMode) {
        mode = newMode;
    }

    @Override
    public synchronized SandboxStatus status() {
        return new SandboxStatus(
                mode,
                callCount,
                paid(PaymentKind.CHARGE).count(),
                paid(PaymentKind.REFUND).count());
    }

    private Stream<Movement> paid(PaymentKind kind) {
        return entries.values().stream().filter(entry -> entry.isPaid(kind)).map(SandboxEntry::movement);
    }

    @Override
    public synchronized List<SandboxEntry> outsideCharges() {
        return entries.values().stream()
                .filter(entry -> entry.isPaid(PaymentKind.CHARGE)
                        && entry.movement().id().equals(SandboxEntry.OUTSIDE))
                .toList();
    }
}
