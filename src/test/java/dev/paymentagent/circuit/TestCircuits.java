package dev.paymentagent.circuit;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.testing.Samples;
import dev.paymentagent.webhook.EventPublisher;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.timelimiter.TimeLimiterRegistry;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.springframework.cloud.circuitbreaker.resilience4j.Resilience4JCircuitBreakerFactory;
import org.springframework.cloud.circuitbreaker.resilience4j.Resilience4JConfigurationProperties;
import org.springframework.cloud.client.circuitbreaker.CircuitBreakerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Real circuits with no Spring context and no threads: 3 failures in a row open one for 60 s. */
public final class TestCircuits {

    static final CircuitBreakerConfig DEFAULTS = CircuitBreakerConfig.custom()
            .slidingWindowSize(3)
            .failureRateThreshold(100)
            .waitDurationInOpenState(Duration.ofSeconds(60))
            .permittedNumberOfCallsInHalfOpenState(1)
            .slowCallDurationThreshold(Duration.ofSeconds(5))
            .build();

    private TestCircuits() {}

    /** Builds paymentService, chatModel and any others named. Reads their rows, as a start-up does. */
    public static CircuitRegistry create(
            Clock clock, JdbcClient jdbc, Transactions transactions, EventPublisher eventPublisher, String... others) {
        return create(
                clock,
                new CircuitRepository(jdbc, transactions, eventPublisher, Samples.auditLog(jdbc)),
                CircuitBreakerRegistry.of(DEFAULTS),
                new CompositeMeterRegistry(),
                others);
    }

    static CircuitRegistry create(
            Clock clock,
            CircuitRepository rows,
            CircuitBreakerRegistry registry,
            MeterRegistry metrics,
            String... others) {

        List<String> names = new ArrayList<>(List.of(CircuitSnapshot.PAYMENT_SERVICE, CircuitSnapshot.CHAT_MODEL));
        names.addAll(List.of(others));
        CircuitRegistry circuits = CircuitRegistry.create(names, factory(registry), registry, rows, metrics, clock);
        circuits.afterPropertiesSet();
        return circuits;
    }

    public static CircuitBreakerRegistry registry() {
        return CircuitBreakerRegistry.of(DEFAULTS);
    }

    public static CircuitRegistry create(
            Clock clock, JdbcClient jdbc, Transactions transactions, CircuitBreakerRegistry registry) {
        return create(
                clock,
                new CircuitRepository(jdbc, transactions, (topic, data) -> {}, Samples.auditLog(jdbc)),
                registry,
                new CompositeMeterRegistry());
    }

    public static CircuitBreakerFactory<?, ?> factory(CircuitBreakerRegistry registry) {
        var onCallersThread = new Resilience4JConfigurationProperties();
        onCallersThread.setDisableThreadPool(true);
        return new Resilience4JCircuitBreakerFactory(registry, TimeLimiterRegistry.ofDefaults(), null, onCallersThread);
    }
}
