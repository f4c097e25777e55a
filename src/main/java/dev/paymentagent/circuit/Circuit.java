package dev.paymentagent.circuit;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.circuit.SharedState.Phase;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.cloud.client.circuitbreaker.CircuitBreakerFactory;

/**
 * Guards one dependency. Resilience4j counts the failures, opens, refuses, cools down and admits the trial. This class tells the other
 * replicas of each opening and closing, follows theirs, and keeps a late result from counting.
 */
public final class Circuit {

    private static final Logger log = LoggerFactory.getLogger(Circuit.class);
    private static final Duration RETRY_DURING_TRIAL = Duration.ofSeconds(1);

    private final CircuitBreakerFactory<?, ?> factory;
    private final CircuitBreaker breaker;
    private final BreakerSettings settings;
    private final CircuitMetrics metrics;
    private final SharedCircuit shared;
    private final Clock clock;

    /** Never held during a guarded call or a database call. */
    private final ReentrantLock lock = new ReentrantLock();

    /** The last opening, closing or trial. A result counts only if this is still the object that its call began under. */
    private volatile SharedState state = SharedState.closed(0);

    // These are only for reports. Resilience4j exposes neither.
    private int streak;
    private @Nullable Instant lastFailureAt;

    Circuit(
            CircuitBreakerFactory<?, ?> factory,
            CircuitBreaker breaker,
            BreakerSettings settings,
            CircuitMetrics metrics,
            CircuitRepository repository,
            Clock clock) {
        this.factory = factory;
        this.breaker = breaker;
        this.settings = settings;
        this.metrics = metrics;
        this.shared = new SharedCircuit(breaker.getName(), settings.cooldown(), repository, clock, this::follow);
        this.clock = clock;
        breaker.getEventPublisher().onStateTransition(event -> noteTransition(event.getStateTransition()));
    }

    /**
     * Runs {@code guarded}, which must make the call inside the Spring Cloud circuit breaker of this circuit's name. Call it outside any
     * transaction.
     *
     * @return the result of {@code guarded}, or nothing if the circuit refused. If the call threw, this throws the same
     */
    public <T> Optional<T> acrossReplicas(
            Duration timeout, Duration trialTimeout, Function<GuardedCall<T>, Optional<T>> guarded) {
        endExpiredLease();
        GuardedCall<T> call = new GuardedCall<>(this, timeout, trialTimeout);
        Optional<T> result;
        boolean changed;
        try {
            result = guarded.apply(call);
            changed = call.counts() && noteResult();
        } finally {
            // The lock was taken when the call ended, so that nothing changed until Resilience4j had its result.
            if (lock.isHeldByCurrentThread()) {
                lock.unlock();
            }
        }
        if (changed) {
            shared.trySync();
        }
        if (!call.wasMade()) {
            metrics.refusal();
        }
        call.rethrowFailure();
        return result;
    }

    /** Makes {@link GuardedCall#make} inside the circuit breaker. Returns nothing if the circuit refused. */
    public <T> Optional<T> call(
            Duration timeout,
            Duration trialTimeout,
            Function<Duration, T> work,
            Function<T, Optional<String>> faultIn) {
        return acrossReplicas(
                timeout,
                trialTimeout,
                call -> factory.create(breaker.getName())
                        .run(() -> call.make(work, faultIn), failure -> call.result()));
    }

    /** Never waits for the database. */
    public CircuitSnapshot snapshot() {
        lock.lock();
        try {
            long now = tick();
            boolean closed = state.is(Phase.CLOSED);
            Duration retryAfter = switch (state.phase()) {
                case CLOSED -> Duration.ZERO;
                case OPEN -> Duration.ofMillis(Math.max(0, state.untilMillis() - now));
                case TRIAL -> RETRY_DURING_TRIAL;
                case FORCED -> settings.cooldown();
            };
            int failures = !closed ? state.failures() : closedFailures();
            return new CircuitSnapshot(
                    breaker.getName(),
                    stateOf(breaker.getState()),
                    retryAfter.isZero(),
                    state.is(Phase.FORCED),
                    failures,
                    settings.threshold(closed ? breaker.getMetrics() : null),
                    settings.cooldown(),
                    retryAfter,
                    closed ? lastFailureAt : Instant.ofEpochMilli(state.sinceMillis()),
                    Instant.ofEpochMilli(now));
        } finally {
            lock.unlock();
        }
    }

    /** For a request that ends before its call, because a snapshot showed the circuit open. Resilience4j refuses it, and counts that. */
    public void countRefusal() {
        metrics.refusal();
        if (breaker.tryAcquirePermission()) {
            breaker.releasePermission();
        }
    }

    /** Holds the circuit open on every replica until {@link #close}. Throws if that cannot be stored. */
    public void forceOpen(Actor operator) {
        shared.changeBy(operator, stored -> stored.forced(clock.millis()));
    }

    /** Closes the circuit on every replica and forgets its failures. Throws if that cannot be stored. */
    public void close(Actor operator) {
        shared.changeBy(operator, stored -> SharedState.closed(clock.millis()));
    }

    public Duration cooldown() {
        return settings.cooldown();
    }

    SharedCircuit shared() {
        return shared;
    }

    /** Resilience4j ends a cooldown only when a call asks. This ends it for reports too, and returns the time. */
    long tick() {
        lock.lock();
        try {
            long now = clock.millis();
            endExpiredLease();
            if (state.is(Phase.OPEN) && now >= state.untilMillis() && breaker.getState() == State.OPEN) {
                breaker.transitionToHalfOpenState();
            }
            metrics.addTimeIn(stateOf(breaker.getState()), now);
            return now;
        } finally {
            lock.unlock();
        }
    }

    /** For a call that Resilience4j has admitted. If it is the trial, it may begin only with the lease. */
    Optional<SharedState> begin(Duration trialTimeout) {
        SharedState seen = state;
        Optional<SharedState> under = seen.is(Phase.CLOSED)
                ? Optional.of(seen)
                : seen.isReadyForTrial(clock.millis()) ? shared.claimTrial(trialTimeout) : Optional.empty();
        under.ifPresent(any -> metrics.attempt());
        return under;
    }

    /** Takes the lock, and returns whether the call's result counts. */
    @SuppressWarnings({"ReferenceEquality", "LockNotBeforeTry"})
    boolean end(SharedState under, long startMillis, Optional<String> fault, boolean failedDuringPause) {
        lock.lock();
        tick();
        boolean late = state != under || failedDuringPause;
        metrics.finished(Duration.ofMillis(clock.millis() - startMillis), fault);
        if (under.is(Phase.TRIAL)) {
            metrics.trial(late, fault);
        }
        if (!late) {
            streak = fault.isPresent() ? streak + 1 : 0;
            lastFailureAt = fault.isPresent() ? clock.instant() : lastFailureAt;
        }
        return !late;
    }

    long millis() {
        return clock.millis();
    }

    /** Returns whether the result that Resilience4j has just recorded has opened or closed the circuit. */
    private boolean noteResult() {
        boolean trial = state.is(Phase.TRIAL);
        boolean open = breaker.getState() == State.OPEN;
        if (trial || open) {
            long now = clock.millis();
            SharedState next = open
                    ? SharedState.open(now, settings.cooldown(), trial ? state.failures() + 1 : closedFailures())
                    : SharedState.closed(now);
            follow(next);
            shared.markUnsaved(next);
        }
        return trial || open;
    }

    /** A trial that outlasts its lease has failed. Every replica works that out by itself. */
    private void endExpiredLease() {
        if (state.is(Phase.TRIAL)) {
            lock.lock();
            try {
                SharedState now = state.at(clock.millis(), settings.cooldown());
                if (!now.equals(state)) {
                    follow(now);
                }
            } finally {
                lock.unlock();
            }
        }
    }

    /** Gives Resilience4j a state that was reached elsewhere, or the exact end of its own cooldown. */
    private void follow(SharedState next) {
        lock.lock();
        try {
            switch (next.phase()) {
                case CLOSED -> {
                    breaker.transitionToClosedState();
                    streak = 0;
                    lastFailureAt = null;
                }
                case OPEN -> {
                    breaker.transitionToOpenStateUntil(BreakerSettings.lastRefusedAt(next.untilMillis()));
                    if (!state.is(Phase.OPEN) || state.isReadyForTrial(next.sinceMillis())) {
                        metrics.opened();
                        log.warn(
                                "Circuit {} is OPEN until {}, after {} failures",
                                breaker.getName(),
                                Instant.ofEpochMilli(next.untilMillis()),
                                next.failures());
                    }
                }
                case TRIAL -> halfOpen();
                case FORCED -> {
                    breaker.transitionToForcedOpenState();
                    log.warn("Circuit {} is OPEN until an operator closes it", breaker.getName());
                }
            }
            state = next;
            shared.dropUnsaved();
        } finally {
            lock.unlock();
        }
    }

    private void halfOpen() {
        if (breaker.getState() == State.CLOSED) {
            // Resilience4j has no direct way from closed to half-open.
            breaker.transitionToOpenState();
        }
        if (breaker.getState() != State.HALF_OPEN) {
            breaker.transitionToHalfOpenState();
        }
    }

    private void noteTransition(CircuitBreaker.StateTransition transition) {
        SharedState last = state;
        long now = clock.millis();
        boolean expired = transition.getFromState() == State.OPEN ? last.is(Phase.OPEN) : last.is(Phase.TRIAL);
        metrics.addTimeIn(stateOf(transition.getFromState()), expired ? Math.min(now, last.untilMillis()) : now);
        if (stateOf(transition.getToState()) != CircuitState.OPEN) {
            log.info("Circuit {} is {}", breaker.getName(), transition.getToState());
        }
    }

    private int closedFailures() {
        return settings.countsConsecutiveFailures()
                ? streak
                : breaker.getMetrics().getNumberOfFailedCalls();
    }

    private static CircuitState stateOf(State state) {
        return switch (state) {
            case CLOSED -> CircuitState.CLOSED;
            case HALF_OPEN -> CircuitState.HALF_OPEN;
            default -> CircuitState.OPEN;
        };
    }
}
