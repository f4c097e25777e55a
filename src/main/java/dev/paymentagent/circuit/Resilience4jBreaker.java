package dev.paymentagent.circuit;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig.SlidingWindowType;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Counts a circuit's results and decides when it opens. It is used only under the state machine's lock. */
final class Resilience4jBreaker {

    private final CircuitBreaker resilience4j;
    private final CircuitBreakerConfig config;
    private final Duration cooldown;

    // These are only for reports. Resilience4j exposes neither.
    private int streak;
    private @Nullable Instant lastFailureAt;

    Resilience4jBreaker(CircuitBreaker resilience4j) {
        this.resilience4j = resilience4j;
        this.config = resilience4j.getCircuitBreakerConfig();
        this.cooldown = BreakerSettings.cooldown(config);
    }

    /** Throws for a failure or a late result, because Resilience4j learns of them only through exceptions. */
    void report(Optional<String> fault, boolean late) {
        if (late) {
            throw new LateResult();
        }
        if (fault.isPresent()) {
            streak++;
            lastFailureAt = config.getClock().instant();
            throw new Fault(fault.get());
        }
        streak = 0;
    }

    /** Gives Resilience4j the circuit's state, which its actuator endpoints then show. */
    void transitionTo(SharedState state) {
        switch (state.phase()) {
            case CLOSED -> {
                resilience4j.transitionToClosedState();
                streak = 0;
                lastFailureAt = null;
            }
            case OPEN -> resilience4j.transitionToOpenStateUntil(Instant.ofEpochMilli(state.untilMillis()));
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
        return countsConsecutiveFailures() ? streak : resilience4j.getMetrics().getNumberOfFailedCalls();
    }

    /** The failure rate as a number of failures. While the circuit is closed, this is more than {@link #failures()}. */
    int threshold() {
        if (resilience4j.getState() != State.CLOSED || countsConsecutiveFailures()) {
            return failuresAmong(config.getMinimumNumberOfCalls());
        }
        int calls = Math.max(
                config.getMinimumNumberOfCalls(), resilience4j.getMetrics().getNumberOfBufferedCalls());
        return Math.max(failuresAmong(calls), failures() + 1);
    }

    private int failuresAmong(int calls) {
        return (int) Math.ceil(calls * config.getFailureRateThreshold() / 100);
    }

    private boolean countsConsecutiveFailures() {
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

    /** Represents a failure by its cause code, so the actuator's events never quote the dependency. */
    static final class Fault extends RuntimeException {
        Fault(String cause) {
            super(cause, null, false, false);
        }
    }

    /** Makes Resilience4j ignore a result, because the circuit changed state or the process was paused during the call. */
    static final class LateResult extends RuntimeException {
        LateResult() {
            super("the result is out of date", null, false, false);
        }
    }
}
