package dev.paymentagent.circuit;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One process's payment circuit, with short words for calling through it. */
final class Replica {

    static final Duration TIMEOUT = Duration.ofSeconds(20);
    static final Duration TRIAL_TIMEOUT = Duration.ofSeconds(10);
    static final Duration LEASE = Duration.ofSeconds(15);
    static final Duration COOLDOWN = Duration.ofSeconds(60);
    static final String OK = "ok";

    final MeterRegistry metrics = new SimpleMeterRegistry();
    final CircuitRegistry circuits;
    final Circuit circuit;
    final CircuitBreaker resilience4j;

    Replica(Clock clock, CircuitRepository rows) {
        this(clock, rows, TestCircuits.DEFAULTS);
    }

    Replica(Clock clock, CircuitRepository rows, CircuitBreakerConfig config) {
        CircuitBreakerRegistry registry = CircuitBreakerRegistry.of(config);
        circuits = TestCircuits.create(clock, rows, registry, metrics);
        circuit = circuits.named(CircuitSnapshot.PAYMENT_SERVICE);
        resilience4j = registry.find(CircuitSnapshot.PAYMENT_SERVICE).orElseThrow();
    }

    /** The work answers OK, or the cause of its failure. */
    Optional<String> call(Function<Duration, String> work) {
        return circuit.call(
                TIMEOUT, TRIAL_TIMEOUT, work, answer -> Optional.of(answer).filter(a -> !OK.equals(a)));
    }

    /** Each of these says whether the call was admitted. */
    boolean succeed() {
        return call(timeout -> OK).isPresent();
    }

    boolean fail() {
        return call(timeout -> "unavailable").isPresent();
    }

    /** A call during which other things happen. */
    boolean answerAfter(Runnable meanwhile, String answer) {
        return call(timeout -> {
                    meanwhile.run();
                    return answer;
                })
                .isPresent();
    }

    void trip() {
        assertThat(List.of(fail(), fail(), fail())).containsOnly(true);
    }

    CircuitSnapshot snapshot() {
        return circuit.snapshot();
    }

    CircuitState state() {
        return snapshot().state();
    }

    double count(String meter, String... labels) {
        return metrics.get("payments.circuit." + meter)
                .tag("circuit", CircuitSnapshot.PAYMENT_SERVICE)
                .tags(labels)
                .counter()
                .count();
    }
}
