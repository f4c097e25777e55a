package dev.paymentagent.circuit;

import dev.paymentagent.circuit.SharedState.Phase;
import dev.paymentagent.circuit.state.CircuitSnapshot;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One replica's view of a circuit. It decides which calls are admitted and which results count. Its lock is never held
 * during a guarded call or a database call.
 */
final class CircuitStateMachine {

    private static final Logger log = LoggerFactory.getLogger(Circuit.class);
    private static final Duration RETRY_DURING_TRIAL = Duration.ofSeconds(1);

    private final Resilience4jBreaker breaker;
    private final CircuitMetrics metrics;
    private final Clock clock;
    private final ReentrantLock lock = new ReentrantLock();

    private SharedState state = SharedState.closed(0);
    /** Increases with every change of state. A result counts only if the epoch has not changed since its call began. */
    private long epoch;

    private boolean claiming;
    private @Nullable SharedState unsaved;

    CircuitStateMachine(Resilience4jBreaker breaker, CircuitMetrics metrics, Clock clock) {
        this.breaker = breaker;
        this.metrics = metrics;
        this.clock = clock;
    }

    /** If the trial is due, lets one caller try to claim it. Other callers are refused in the meantime. */
    Optional<SharedState> claimTrialIfDue(Supplier<Optional<SharedState>> claim) {
        boolean due = locked(now -> {
            boolean first = state.is(Phase.READY) && !claiming;
            claiming |= first;
            return first;
        });
        if (!due) {
            return Optional.empty();
        }
        try {
            return claim.get();
        } finally {
            update(() -> claiming = false);
        }
    }

    /** @param changedState whether the call's result opened or closed the circuit */
    record Admitted<T>(Permit<T> permit, Optional<T> result, boolean changedState) {}

    /** Gives a permit to {@code guarded} if the circuit is closed, or if the lease is that of the current trial. */
    <T> Optional<Admitted<T>> admit(
            Optional<SharedState> lease,
            Duration timeout,
            Duration trialTimeout,
            Function<Permit<T>, Optional<T>> guarded) {
        return locked(now -> {
            boolean trial = lease.filter(state::equals).isPresent();
            if (!trial && !state.is(Phase.CLOSED)) {
                return Optional.empty();
            }
            long admittedIn = epoch;
            Permit<T> permit = new Permit<>(trial ? trialTimeout : timeout, (running, call) -> {
                runUnlocked(running, call);
                breaker.report(running.fault(), isLate(running, admittedIn));
            });
            Optional<T> result = guarded.apply(permit);
            boolean late = isLate(permit, admittedIn);
            if (trial) {
                metrics.trial(late, permit.fault());
            }
            boolean changesState = !late && permit.used() && (trial || breaker.isOpen());
            if (changesState) {
                followBreaker(trial ? state.failures() + 1 : breaker.failures());
            }
            return Optional.of(new Admitted<>(permit, result, changesState));
        });
    }

    private boolean isLate(Permit<?> permit, long admittedIn) {
        return epoch != admittedIn || permit.failedDuringPause();
    }

    /** Opens or closes the circuit as Resilience4j has just done, and remembers to store the change. */
    private void followBreaker(int failures) {
        long now = clock.millis();
        unsaved = breaker.isOpen() ? SharedState.open(now, breaker.cooldown(), failures) : SharedState.closed(now);
        enter(unsaved);
    }

    /** Releases the lock only for the call itself. Resilience4j admits it and records its result under the lock. */
    private void runUnlocked(Permit<?> permit, Runnable call) {
        metrics.attempt();
        long start = clock.millis();
        lock.unlock();
        try {
            call.run();
        } finally {
            lock.lock();
        }
        metrics.finished(Duration.ofMillis(advanceToNow() - start), permit.fault());
    }

    void countRefusal() {
        metrics.refusal();
        update(breaker::countRefusal);
    }

    /** A change of state that this replica has made and not yet stored. */
    Optional<SharedState> unsaved() {
        return locked(now -> Optional.ofNullable(unsaved));
    }

    void saved(SharedState stored) {
        update(() -> unsaved = stored.equals(unsaved) ? null : unsaved);
    }

    void adopt(SharedState stored) {
        update(() -> {
            unsaved = null;
            enter(stored.at(clock.millis(), breaker.cooldown()));
        });
    }

    CircuitSnapshot snapshot() {
        return locked(now -> {
            boolean closed = state.is(Phase.CLOSED);
            Duration retryAfter = switch (state.phase()) {
                case CLOSED -> Duration.ZERO;
                case OPEN -> Duration.ofMillis(state.untilMillis() - now);
                case READY -> claiming ? RETRY_DURING_TRIAL : Duration.ZERO;
                case TRIAL -> RETRY_DURING_TRIAL;
                case FORCED -> breaker.cooldown();
            };
            return new CircuitSnapshot(
                    breaker.name(),
                    state.phase().state,
                    retryAfter.isZero(),
                    state.is(Phase.FORCED),
                    closed ? breaker.failures() : state.failures(),
                    breaker.threshold(),
                    breaker.cooldown(),
                    retryAfter,
                    closed ? breaker.lastFailureAt() : Instant.ofEpochMilli(state.sinceMillis()),
                    Instant.ofEpochMilli(now));
        });
    }

    /** Ends an expired cooldown or lease, even if there is no traffic. */
    void tick() {
        update(() -> {});
    }

    private long advanceToNow() {
        long now = clock.millis();
        while (state.expired(now)) {
            metrics.addTimeIn(state.phase().state, state.untilMillis());
            enter(state.next(breaker.cooldown()));
        }
        metrics.addTimeIn(state.phase().state, now);
        return now;
    }

    private void enter(SharedState next) {
        SharedState last = state;
        state = next;
        epoch++;
        breaker.transitionTo(next);
        if (next.is(Phase.OPEN) && !last.is(Phase.OPEN)) {
            metrics.opened();
            log.warn(
                    "Circuit {} is OPEN until {}, after {} failures",
                    breaker.name(),
                    Instant.ofEpochMilli(next.untilMillis()),
                    next.failures());
        } else if (next.is(Phase.FORCED) && !last.is(Phase.FORCED)) {
            log.warn("Circuit {} is OPEN until an operator closes it", breaker.name());
        } else if (next.phase().state != last.phase().state) {
            log.info("Circuit {} is {}", breaker.name(), next.phase().state);
        }
    }

    private <T> T locked(LongFunction<T> step) {
        lock.lock();
        try {
            return step.apply(advanceToNow());
        } finally {
            lock.unlock();
        }
    }

    private void update(Runnable step) {
        locked(now -> {
            step.run();
            return true;
        });
    }
}
