package dev.paymentagent.circuit;

import dev.paymentagent.circuit.state.CircuitSnapshot;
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
    private final CircuitStateMachine stateMachine;
    private final CircuitSynchronizer synchronizer;

    Circuit(Resilience4jBreaker breaker, CircuitMetrics meters, CircuitRepository rows, Clock clock) {
        this.name = breaker.name();
        this.cooldown = breaker.cooldown();
        this.stateMachine = new CircuitStateMachine(breaker, meters, clock);
        this.synchronizer = new CircuitSynchronizer(name, cooldown, stateMachine, rows, clock);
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
        Optional<SharedState> lease = stateMachine.claimTrialIfDue(() -> claimTrial(trialTimeout));
        if (stateMachine.pass(call, lease, timeout, trialTimeout)) {
            share();
        }
        if (!call.performed()) {
            countRefusal();
        }
        return call.outcome();
    }

    /** Never waits for the database. */
    public CircuitSnapshot snapshot() {
        return stateMachine.snapshot();
    }

    /** Counts a request that was turned away on the strength of a snapshot. */
    public void countRefusal() {
        stateMachine.countRefusal();
    }

    /** Holds the circuit open on every replica until {@link #close()}. Throws if that cannot be stored. */
    public void forceOpen() {
        synchronizer.forceOpen();
    }

    /** Closes the circuit on every replica and forgets its failures. Throws if that cannot be stored. */
    public void close() {
        synchronizer.close();
    }

    public Duration cooldown() {
        return cooldown;
    }

    void tick() {
        stateMachine.tick();
    }

    void follow(long storedVersion) {
        synchronizer.follow(storedVersion);
    }

    private Optional<SharedState> claimTrial(Duration trialTimeout) {
        try {
            return synchronizer.claimTrial(trialTimeout);
        } catch (RuntimeException failure) {
            // Without a stored lease, another replica may be sending the trial.
            log.debug("Circuit {} sends no trial: its lease could not be stored", name, failure);
            return Optional.empty();
        }
    }

    private void share() {
        try {
            synchronizer.sync();
        } catch (RuntimeException failure) {
            // The work may have moved money, so its result must reach the caller. The next round stores the change.
            log.debug("Circuit {} moved, but that is not stored yet", name, failure);
        }
    }
}
