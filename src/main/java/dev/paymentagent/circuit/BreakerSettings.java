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

/** Reads what the operator set under Resilience4j's keys, and refuses what a shared circuit cannot honour. */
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

    private static void check(String name, CircuitBreakerConfig set) {
        String key = INSTANCES + name + ".";
        SettingException.require(
                set.getPermittedNumberOfCallsInHalfOpenState() == 1,
                key + "permitted-number-of-calls-in-half-open-state must be 1: the fleet sends one trial");
        SettingException.require(
                set.getMaxWaitDurationInHalfOpenState().isZero(),
                key + "max-wait-duration-in-half-open-state must be unset: the trial's own timeout bounds it");
        SettingException.require(
                set.getSlowCallRateThreshold() >= 100,
                key + "slow-call-rate-threshold must be unset: a slow success never opens a circuit");
        SettingException.require(
                set.getInitialState() == CircuitBreaker.State.CLOSED,
                key + "initial-state must be unset: a circuit starts where it stood before");
        SettingException.require(
                IntStream.rangeClosed(1, 8)
                                .mapToObj(set.getWaitIntervalFunctionInOpenState()::apply)
                                .distinct()
                                .count()
                        == 1,
                key + "enable-exponential-backoff and enable-randomized-wait must be unset: the cooldown is fixed");
    }

    /** The operator's window, rate and cooldown. What counts as a failure is for the code to say. */
    static CircuitBreakerConfig effective(CircuitBreakerConfig set, Clock clock) {
        return CircuitBreakerConfig.custom()
                .slidingWindow(
                        set.getSlidingWindowSize(),
                        set.getMinimumNumberOfCalls(),
                        set.getSlidingWindowType(),
                        SlidingWindowSynchronizationStrategy.SYNCHRONIZED)
                .failureRateThreshold(set.getFailureRateThreshold())
                .waitDurationInOpenState(cooldown(set))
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
