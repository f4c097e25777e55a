package dev.paymentagent.circuit;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig.SlidingWindowType;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The Resilience4j breaker that counts a circuit's results and decides when it trips. Used under the gate's lock. */
final class Resilience4jBreaker {

    private final CircuitBreaker resilience4j;
    private final CircuitBreakerConfig config;
    private final Duration cooldown;

    // Only for reports, since Resilience4j tells neither.
    private int streak;
    private @Nullable Instant lastFailureAt;

    Resilience4jBreaker(CircuitBreaker resilience4j) {

        this.resilience4j = resilience4j;
        this.config = resilience4j.getCircuitBreakerConfig();
        this.cooldown = BreakerSettings.cooldown(config);
    }

    /** Throws for a failure or for a result that no longer counts, which is how Resilience4j learns of either. */
    void report(Optional<String> fault, boolean counts) {
        if (!counts) {
            throw new LateResult();
        }
        if (fault.isPresent()) {
            streak++;
            lastFailureAt = config.getClock().instant();
            throw new Fault(fault.get());
        }
        streak = 0;
    }

    /** Puts Resilience4j where the circuit stands, so that the actuator tells the truth. */
    void show(SharedState position) {
        switch (position.phase()) {
            case CLOSED -> {
                resilience4j.transitionToClosedState();
                streak = 0;
                lastFailureAt = null;
            }
            case OPEN -> resilience4j.transitionToOpenStateUntil(Instant.ofEpochMilli(position.untilMillis()));
            case READY, TRIAL -> {
                if (resilience4j.getState() == State.CLOSED) {
                    // Resilience4j has no direct way from closed to half-open.
                    resilience4j.transitionToOpenState();
                }
                resilience4j.transitionToHalfOpenState();
            }
            case FORCED -> resilience4j.transitionToForcedOpenState();
        }
    }

    /** Asking for a permit is the only way to make Resilience4j count a refusal. */
    void countRefusal() {
        if (resilience4j.tryAcquirePermission()) {
            resilience4j.releasePermission();
        }
    }

    boolean isOpen() {
        return resilience4j.getState() == State.OPEN;
    }

    int failures() {
        return inARow() ? streak : resilience4j.getMetrics().getNumberOfFailedCalls();
    }

    /** A failure rate is given as a count, which a closed circuit is always below. */
    int threshold() {
        if (resilience4j.getState() != State.CLOSED || inARow()) {
            return failuresAmong(config.getMinimumNumberOfCalls());
        }
        int calls = Math.max(
                config.getMinimumNumberOfCalls(), resilience4j.getMetrics().getNumberOfBufferedCalls());
        return Math.max(failuresAmong(calls), failures() + 1);
    }

    private int failuresAmong(int calls) {
        return (int) Math.ceil(calls * config.getFailureRateThreshold() / 100);
    }

    private boolean inARow() {
        return config.getSlidingWindowType() == SlidingWindowType.COUNT_BASED
                && config.getFailureRateThreshold() >= 100
                && config.getMinimumNumberOfCalls() >= config.getSlidingWindowSize();
    }

    String name() {
        return resilience4j.getName();
    }

    Duration cooldown() {
        return cooldown;
    }

    @Nullable
    Instant lastFailureAt() {
        return lastFailureAt;
    }

    /** Stands in for a failure, so that the actuator's events hold a cause code and no upstream text. */
    static final class Fault extends RuntimeException {
        Fault(String cause) {
            super(cause, null, false, false);
        }
    }

    /** A result that is out of date: the circuit moved, or the process stood still, during its call. It is ignored. */
    static final class LateResult extends RuntimeException {
        LateResult() {
            super("the result is out of date", null, false, false);
        }
    }
}
