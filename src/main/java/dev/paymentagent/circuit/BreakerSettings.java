package dev.paymentagent.circuit;

import dev.paymentagent.payment.SettingException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig.SlidingWindowSynchronizationStrategy;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads Resilience4j's settings for each circuit, and refuses those that a shared circuit cannot follow. */
record BreakerSettings(CircuitBreakerConfig config) {

    private static final String INSTANCES = "resilience4j.circuitbreaker.instances.";
    private static final Duration NEVER = Duration.ofDays(36_500);

    /** Takes each circuit's settings out of the registry, leaving it empty. */
    static Map<String, CircuitBreakerConfig> take(CircuitBreakerRegistry registry, List<String> names) {
        Map<String, CircuitBreakerConfig> settings = new LinkedHashMap<>();
        names.forEach(name -> settings.put(name, registry.getDefaultConfig()));
        for (CircuitBreaker configured : List.copyOf(registry.getAllCircuitBreakers())) {
            String key = configured.getName();
            String name = names.stream()
                    .filter(known -> names.contains(key)
                            ? known.equals(key)
                            : relaxed(known).equals(relaxed(key)))
                    .findFirst()
                    .orElseThrow(() -> new SettingException(
                            INSTANCES + key + " names no circuit. The circuits are " + String.join(", ", names)));
            settings.put(name, configured.getCircuitBreakerConfig());
            registry.remove(key);
        }
        settings.forEach(BreakerSettings::check);
        return settings;
    }

    /** The name of an environment variable keeps neither letter case nor dashes. */
    private static String relaxed(String name) {
        return name.replace("-", "").toLowerCase(Locale.ROOT);
    }

    private static void check(String name, CircuitBreakerConfig config) {
        String key = INSTANCES + name + ".";
        SettingException.require(
                config.getPermittedNumberOfCallsInHalfOpenState() == 1,
                key + "permitted-number-of-calls-in-half-open-state must be 1: all replicas share one trial");
        SettingException.require(
                config.getMaxWaitDurationInHalfOpenState().isZero(),
                key + "max-wait-duration-in-half-open-state must be unset: the trial has its own timeout");
        SettingException.require(
                config.getSlowCallRateThreshold() >= 100,
                key + "slow-call-rate-threshold must be unset: a slow success never opens a circuit");
        SettingException.require(
                config.getInitialState() == CircuitBreaker.State.CLOSED,
                key + "initial-state must be unset: a circuit starts in its stored state");
        SettingException.require(
                IntStream.rangeClosed(1, 8)
                                .mapToObj(config.getWaitIntervalFunctionInOpenState()::apply)
                                .distinct()
                                .count()
                        == 1,
                key + "enable-exponential-backoff and enable-randomized-wait must be unset: the cooldown is fixed");
    }

    /** Keeps the configured window, rate and cooldown. Which results count as failures is not configurable. */
    static BreakerSettings effective(CircuitBreakerConfig config, Clock clock) {
        return new BreakerSettings(CircuitBreakerConfig.custom()
                .slidingWindow(
                        config.getSlidingWindowSize(),
                        config.getMinimumNumberOfCalls(),
                        config.getSlidingWindowType(),
                        SlidingWindowSynchronizationStrategy.SYNCHRONIZED)
                .failureRateThreshold(config.getFailureRateThreshold())
                .waitDurationInOpenState(new BreakerSettings(config).cooldown())
                .permittedNumberOfCallsInHalfOpenState(1)
                .slowCallDurationThreshold(NEVER)
                .ignoreException(GuardedCall.NotCounted.class::isInstance)
                .clock(clock)
                .build());
    }

    Duration cooldown() {
        return Duration.ofMillis(config.getWaitIntervalFunctionInOpenState().apply(1));
    }

    /** Resilience4j admits a call only after its deadline, and a client that has waited the whole cooldown must get through. */
    static Instant lastRefusedAt(long cooldownEndMillis) {
        return Instant.ofEpochMilli(cooldownEndMillis).minusNanos(1);
    }

    /**
     * The failure rate as a number of failures.
     *
     * @param window the calls of a closed circuit. The threshold is then more than their failures
     */
    int threshold(CircuitBreaker.@Nullable Metrics window) {
        if (window == null || countsConsecutiveFailures()) {
            return failuresAmong(config.getMinimumNumberOfCalls());
        }
        return Math.max(
                failuresAmong(Math.max(config.getMinimumNumberOfCalls(), window.getNumberOfBufferedCalls())),
                window.getNumberOfFailedCalls() + 1);
    }

    boolean countsConsecutiveFailures() {
        return config.getSlidingWindowType() == CircuitBreakerConfig.SlidingWindowType.COUNT_BASED
                && config.getFailureRateThreshold() >= 100
                && config.getMinimumNumberOfCalls() >= config.getSlidingWindowSize();
    }

    private int failuresAmong(int calls) {
        return (int) Math.ceil(calls * config.getFailureRateThreshold() / 100);
    }
}
