package dev.paymentagent.circuit;

import dev.paymentagent.run.CircuitSnapshot;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Guards one dependency, for every caller and every replica. */
public final class Circuit {

    private static final Logger log = LoggerFactory.getLogger(Circuit.class);

    private final String name;
    private final Duration cooldown;
    private final Gate gate;
    private final Fleet fleet;

    Circuit(Breaker breaker, CircuitMeters meters, CircuitRows rows, Clock clock) {
        this.name = breaker.name();
        this.cooldown = breaker.cooldown();
        this.gate = new Gate(breaker, meters, clock);
        this.fleet = new Fleet(name, cooldown, gate, rows, clock);
    }

    /**
     * Runs the work on this thread, unless the circuit refuses. Call it outside any transaction.
     *
     * @param work is given the timeout that applies, and must keep to it; what it throws is a failure, and is rethrown
     * @param faultIn names the cause when a result shows the dependency unhealthy, as one of a fixed set of lower-case
     *     codes such as "timeout"
     * @return the work's result, or nothing if it was refused and did not run
     */
    public <T> Optional<T> call(
            Duration timeout,
            Duration trialTimeout,
            Function<Duration, T> work,
            Function<T, Optional<String>> faultIn) {
        GuardedCall<T> call = new GuardedCall<>(work, faultIn);
        Optional<Position> lease = gate.claimTrialIfDue(() -> claimTrial(trialTimeout));
        if (gate.pass(call, lease, timeout, trialTimeout)) {
            share();
        }
        if (!call.performed()) {
            countRefusal();
        }
        return call.outcome();
    }

    /** Never waits for the database. */
    public CircuitSnapshot snapshot() {
        return gate.snapshot();
    }

    /** Counts a request that was turned away on the strength of a snapshot. */
    public void countRefusal() {
        gate.countRefusal();
    }

    /** Holds the circuit open on every replica until {@link #close()}. Throws if that cannot be stored. */
    public void forceOpen() {
        fleet.forceOpen();
    }

    /** Closes the circuit on every replica and forgets its failures. Throws if that cannot be stored. */
    public void close() {
        fleet.close();
    }

    public Duration cooldown() {
        return cooldown;
    }

    void tick() {
        gate.tick();
    }

    void follow(long storedVersion) {
        fleet.follow(storedVersion);
    }

    private Optional<Position> claimTrial(Duration trialTimeout) {
        try {
            return fleet.claimTrial(trialTimeout);
        } catch (RuntimeException failure) {
            // Without a stored lease, another replica may be sending the trial.
            log.debug("Circuit {} sends no trial: its lease could not be stored", name, failure);
            return Optional.empty();
        }
    }

    private void share() {
        try {
            fleet.sync();
        } catch (RuntimeException failure) {
            // The work may have moved money, so its result must reach the caller. The next round stores the change.
            log.debug("Circuit {} moved, but that is not stored yet", name, failure);
        }
    }
}
