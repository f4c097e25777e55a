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
 * One replica's view of a circuit: who may pass, and whose result still counts. Its lock is never held during the
 * guarded work or a database call.
 */
final class CircuitStateMachine {

    private static final Logger log = LoggerFactory.getLogger(Circuit.class);
    private static final Duration RETRY_DURING_TRIAL = Duration.ofSeconds(1);

    private final Resilience4jBreaker breaker;
    private final CircuitMetrics meters;
    private final Clock clock;
    private final ReentrantLock lock = new ReentrantLock();

    private SharedState position = SharedState.closed(0);
    /** Goes up with every move. A result counts only in the epoch that admitted its call. */
    private long epoch;

    private boolean claiming;
    private @Nullable SharedState unsaved;

    CircuitStateMachine(Resilience4jBreaker breaker, CircuitMetrics meters, Clock clock) {
        this.breaker = breaker;
        this.meters = meters;
        this.clock = clock;
    }

    /** If the trial is due, lets one caller bid for it. Other callers are refused meanwhile, not queued. */
    Optional<SharedState> claimTrialIfDue(Supplier<Optional<SharedState>> claim) {
        boolean due = locked(now -> {
            boolean first = position.is(Phase.READY) && !claiming;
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

    /** @param moved whether the call's result opened or closed the circuit */
    record Admitted<T>(Permit<T> permit, Optional<T> result, boolean moved) {}

    /** Gives a permit to {@code user} if the circuit is closed, or if the lease is the current trial's. */
    <T> Optional<Admitted<T>> admit(
            Optional<SharedState> lease,
            Duration timeout,
            Duration trialTimeout,
            Function<Permit<T>, Optional<T>> user) {
        return locked(now -> {
            boolean trial = lease.filter(position::equals).isPresent();
            if (!trial && !position.is(Phase.CLOSED)) {
                return Optional.empty();
            }
            long admittedIn = epoch;
            Permit<T> permit = new Permit<>(trial ? trialTimeout : timeout, (made, call) -> {
                runUnlocked(made, call);
                breaker.report(made.fault(), epoch == admittedIn && !made.failedInAStall());
            });
            Optional<T> result = user.apply(permit);
            boolean late = epoch != admittedIn || permit.failedInAStall();
            if (trial) {
                meters.trial(late ? "late" : permit.fault().isPresent() ? "failure" : "success");
            }
            boolean moved = !late && permit.used() && (trial || breaker.isOpen());
            if (moved) {
                int failures = trial ? position.failures() + 1 : breaker.failures();
                long end = clock.millis();
                unsaved = breaker.isOpen()
                        ? SharedState.open(end, breaker.cooldown(), failures)
                        : SharedState.closed(end);
                enter(unsaved);
            }
            return Optional.of(new Admitted<>(permit, result, moved));
        });
    }

    /** Resilience4j admits the call before this and records its result after it, both under our lock. */
    private void runUnlocked(Permit<?> permit, Runnable call) {
        meters.attempt();
        long start = clock.millis();
        lock.unlock();
        try {
            call.run();
        } finally {
            lock.lock();
        }
        meters.finished(Duration.ofMillis(catchUp() - start), permit.fault());
    }

    void countRefusal() {
        meters.refusal();
        update(breaker::countRefusal);
    }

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
            boolean closed = position.is(Phase.CLOSED);
            Duration retryAfter = switch (position.phase()) {
                case CLOSED -> Duration.ZERO;
                case OPEN -> Duration.ofMillis(position.untilMillis() - now);
                case READY -> claiming ? RETRY_DURING_TRIAL : Duration.ZERO;
                case TRIAL -> RETRY_DURING_TRIAL;
                case FORCED -> breaker.cooldown();
            };
            return new CircuitSnapshot(
                    breaker.name(),
                    position.phase().state,
                    retryAfter.isZero(),
                    position.is(Phase.FORCED),
                    closed ? breaker.failures() : position.failures(),
                    breaker.threshold(),
                    breaker.cooldown(),
                    retryAfter,
                    closed ? breaker.lastFailureAt() : Instant.ofEpochMilli(position.sinceMillis()),
                    Instant.ofEpochMilli(now));
        });
    }

    /** Applies what the passing of time has done, with or without traffic. */
    void tick() {
        update(() -> {});
    }

    private long catchUp() {
        long now = clock.millis();
        while (position.expired(now)) {
            meters.spent(position.phase().state, position.untilMillis());
            enter(position.next(breaker.cooldown()));
        }
        meters.spent(position.phase().state, now);
        return now;
    }

    private void enter(SharedState next) {
        SharedState last = position;
        position = next;
        epoch++;
        breaker.show(next);
        if (next.is(Phase.OPEN) && !last.is(Phase.OPEN)) {
            meters.opened();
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
            return step.apply(catchUp());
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
