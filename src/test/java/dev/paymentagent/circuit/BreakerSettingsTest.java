package dev.paymentagent.circuit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.payment.SettingException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class BreakerSettingsTest {

    private static final List<String> NAMES = List.of("paymentService", "agent-risk");

    private final CircuitBreakerRegistry registry = CircuitBreakerRegistry.of(TestCircuits.DEFAULTS);

    @Test
    void aNameFromAnEnvironmentVariableFindsItsCircuit() {
        registry.circuitBreaker("agentrisk", defaults().slidingWindowSize(7).build());

        assertThat(BreakerSettings.take(registry, NAMES).values())
                .extracting(CircuitBreakerConfig::getSlidingWindowSize)
                .containsExactly(3, 7);
        assertThat(registry.getAllCircuitBreakers()).isEmpty();
    }

    @Test
    void aMisspeltNameStopsStartUp() {
        registry.circuitBreaker("paymentServce");

        assertThatThrownBy(() -> BreakerSettings.take(registry, NAMES))
                .isInstanceOf(SettingException.class)
                .hasMessageContainingAll("instances.paymentServce", "paymentService, agent-risk");
    }

    static Stream<Arguments> unsupported() {
        return Stream.of(
                Arguments.of("permitted-number-of-calls", defaults().permittedNumberOfCallsInHalfOpenState(2)),
                Arguments.of("max-wait-duration", defaults().maxWaitDurationInHalfOpenState(Duration.ofSeconds(1))),
                Arguments.of("slow-call-rate-threshold", defaults().slowCallRateThreshold(50)),
                Arguments.of("initial-state", defaults().initialState(CircuitBreaker.State.DISABLED)),
                Arguments.of(
                        "enable-exponential-backoff",
                        defaults().waitIntervalFunctionInOpenState(IntervalFunction.ofExponentialBackoff())));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("unsupported")
    void aSettingThatCannotBeHonouredStopsStartUp(String key, CircuitBreakerConfig.Builder config) {
        registry.circuitBreaker("paymentService", config.build());

        assertThatThrownBy(() -> BreakerSettings.take(registry, NAMES))
                .isInstanceOf(SettingException.class)
                .hasMessageStartingWith("resilience4j.circuitbreaker.instances.paymentService." + key);
    }

    private static CircuitBreakerConfig.Builder defaults() {
        return CircuitBreakerConfig.from(TestCircuits.DEFAULTS);
    }
}
