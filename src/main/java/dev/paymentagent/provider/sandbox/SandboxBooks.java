package dev.paymentagent.provider.sandbox;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Where the sandbox keeps its entries, its mode and its count of calls. */
public interface SandboxBooks {

    /** Adds {@code calls} to the call count, and runs the work with the current mode under an exclusive lock. */
    <T> T exclusively(int calls, Function<SandboxMode, T> work);

    Optional<SandboxEntry> find(String id);

    /** Adds the entry, or updates its state and code. Call it inside {@link #exclusively}. */
    void save(SandboxEntry entry);

    long refundedMinorUnits(String chargeId);

    /** Oldest first, in {@code [from, to)}. */
    List<SandboxEntry> createdBetween(Instant from, Instant to);

    void switchTo(SandboxMode mode);

    SandboxStatus status();
}
