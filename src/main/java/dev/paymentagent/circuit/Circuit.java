package dev.paymentagent.circuit;

import dev.paymentagent.circuit.state.CircuitSnapshot;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.cloud.client.circuitbreaker.CircuitBreakerFactory;

/** Guards one dependency, for every caller and every replica. */
public final class Circuit {

    private static final Logger log = LoggerFactory.getLogger(Circuit.class);

    private final CircuitBreakerFactory<?, ?> factory;
    private final String name;
    private final Duration cooldown;
    private final CircuitStateMachine stateMachine;
    private final CircuitSynchronizer synchronizer;

    Circuit(
            CircuitBreakerFactory<?, ?> factory,
            Resilience4jBreaker breaker,
            CircuitMetrics meters,
            CircuitRepository rows,
            Clock clock) {
        this.factory = factory;
        this.name = breaker.name();
        this.cooldown = breaker.cooldown();
        this.stateMachine = new CircuitStateMachine(breaker, meters, clock);
        this.synchronizer = new CircuitSynchronizer(name, cooldown, stateMachine, rows, clock);
    }

    /**
     * Asks for a permit, which {@code user} must use inside the Spring Cloud circuit breaker of this circuit's name. The
     * breaker counts failures in this process. The permit adds what it lacks: the open state and the one trial are
     * shared by all replicas. Call this outside any transaction.
     *
     * @return what {@code user} returned, or nothing if the circuit refused. What the call threw is rethrown
     */
    public <T> Optional<T> withPermit(Duration timeout, Duration trialTimeout, Function<Permit<T>, Optional<T>> user) {
        Optional<SharedState> lease = stateMachine.claimTrialIfDue(() -> claimTrial(trialTimeout));
        CircuitStateMachine.Admitted<T> admitted =
                stateMachine.admit(lease, timeout, trialTimeout, user).orElse(null);
        if (admitted == null || !admitted.permit().used()) {
            countRefusal();
            return Optional.empty();
        }
        if (admitted.moved()) {
            share();
        }
        admitted.permit().rethrowFailure();
        return admitted.result();
    }

    /** Takes a permit and makes {@link Permit#call} inside the circuit breaker. Returns nothing if the circuit refused. */
    public <T> Optional<T> call(
            Duration timeout,
            Duration trialTimeout,
            Function<Duration, T> work,
            Function<T, Optional<String>> faultIn) {
        return withPermit(
                timeout,
                trialTimeout,
                permit -> factory.create(name).run(() -> permit.call(work, faultIn), failure -> permit.result()));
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
