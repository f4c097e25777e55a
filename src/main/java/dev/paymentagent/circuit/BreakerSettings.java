package dev.paymentagent.circuit;

import dev.paymentagent.payment.SettingException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig.SlidingWindowSynchronizationStrategy;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Reads Resilience4j's settings for each circuit, and refuses those that a shared circuit cannot follow. */
final class BreakerSettings {

    private static final String INSTANCES = "resilience4j.circuitbreaker.instances.";
    private static final Duration NEVER = Duration.ofDays(36_500);

    private BreakerSettings() {}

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
    static CircuitBreakerConfig effective(CircuitBreakerConfig config, Clock clock) {
        return CircuitBreakerConfig.custom()
                .slidingWindow(
                        config.getSlidingWindowSize(),
                        config.getMinimumNumberOfCalls(),
                        config.getSlidingWindowType(),
                        SlidingWindowSynchronizationStrategy.SYNCHRONIZED)
                .failureRateThreshold(config.getFailureRateThreshold())
                .waitDurationInOpenState(cooldown(config))
                .permittedNumberOfCallsInHalfOpenState(1)
                .slowCallDurationThreshold(NEVER)
                .ignoreException(Resilience4jBreaker.LateResult.class::isInstance)
                .clock(clock)
                .build();
    }

    static Duration cooldown(CircuitBreakerConfig config) {
        return Duration.ofMillis(config.getWaitIntervalFunctionInOpenState().apply(1));
    }
}
