package dev.paymentagent.circuit;

import dev.paymentagent.audit.Actor;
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
            CircuitMetrics metrics,
            CircuitRepository repository,
            Clock clock) {
        this.factory = factory;
        this.name = breaker.name();
        this.cooldown = breaker.cooldown();
        this.stateMachine = new CircuitStateMachine(breaker, metrics, clock);
        this.synchronizer = new CircuitSynchronizer(name, cooldown, stateMachine, repository, clock);
    }

    /**
     * Asks for a permit, which {@code guarded} must use inside the Spring Cloud circuit breaker of the same name. That
     * breaker knows only this process. The permit adds the open state and the single trial that all replicas share. Call
     * this outside any transaction.
     *
     * @return the result of {@code guarded}, or nothing if the circuit refused. If the call threw, this throws the same
     */
    public <T> Optional<T> withPermit(
            Duration timeout, Duration trialTimeout, Function<Permit<T>, Optional<T>> guarded) {
        Optional<SharedState> lease = stateMachine.claimTrialIfDue(() -> claimTrial(trialTimeout));
        CircuitStateMachine.Admitted<T> admitted =
                stateMachine.admit(lease, timeout, trialTimeout, guarded).orElse(null);
        if (admitted == null || !admitted.permit().used()) {
            countRefusal();
            return Optional.empty();
        }
        if (admitted.changedState()) {
            storeChange();
        }
        admitted.permit().rethrowFailure();
        return admitted.result();
    }

    /** Makes {@link Permit#call} inside the circuit breaker. Returns nothing if the circuit refused. */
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

    /** Counts a request that was refused because a snapshot showed the circuit open. */
    public void countRefusal() {
        stateMachine.countRefusal();
    }

    /** Holds the circuit open on every replica until {@link #close}. Throws if that cannot be stored. */
    public void forceOpen(Actor operator) {
        synchronizer.forceOpen(operator);
    }

    /** Closes the circuit on every replica and forgets its failures. Throws if that cannot be stored. */
    public void close(Actor operator) {
        synchronizer.close(operator);
    }

    public Duration cooldown() {
        return cooldown;
    }

    void tick() {
        stateMachine.tick();
    }

    void syncIfChanged(long storedVersion) {
        synchronizer.syncIfChanged(storedVersion);
    }

    private Optional<SharedState> claimTrial(Duration trialTimeout) {
        try {
            return synchronizer.claimTrial(trialTimeout);
        } catch (RuntimeException failure) {
            // Without a stored lease, another replica may be sending the trial.
            log.debug("Circuit {} sends no trial, because its lease could not be stored", name, failure);
            return Optional.empty();
        }
    }

    private void storeChange() {
        try {
            synchronizer.sync();
        } catch (RuntimeException failure) {
            // The call may have moved money, so its result must reach the caller. The worker stores the change later.
            log.debug("Circuit {} changed state, but the change is not stored yet", name, failure);
        }
    }
}
