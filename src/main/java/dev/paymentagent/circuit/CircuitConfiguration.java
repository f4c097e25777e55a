package dev.paymentagent.circuit;

import dev.paymentagent.audit.AuditLog;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.webhook.EventPublisher;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.springboot.circuitbreaker.monitoring.endpoint.CircuitBreakerEndpoint;
import io.github.resilience4j.springboot.circuitbreaker.monitoring.endpoint.CircuitBreakerEventsEndpoint;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.cloud.circuitbreaker.resilience4j.Resilience4JConfigurationProperties;
import org.springframework.cloud.client.circuitbreaker.CircuitBreakerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.simple.JdbcClient;

@Configuration(proxyBeanMethods = false)
class CircuitConfiguration {

    @Bean
    CircuitRepository circuitRepository(
            JdbcClient jdbc, Transactions transactions, EventPublisher eventPublisher, AuditLog audit) {
        return new CircuitRepository(jdbc, transactions, eventPublisher, audit);
    }

    @Bean
    CircuitRegistry circuits(
            Dependencies dependencies,
            CircuitBreakerFactory<?, ?> factory,
            CircuitBreakerRegistry breakers,
            CircuitRepository repository,
            MeterRegistry meters,
            Clock clock) {
        List<String> names = Stream.concat(Stream.of(CircuitSnapshot.PAYMENT_SERVICE), dependencies.circuits().stream())
                .toList();
        return CircuitRegistry.create(names, factory, breakers, repository, meters, clock);
    }

    @Bean
    InitializingBean timeLimiterCheck(Resilience4JConfigurationProperties settings) {
        return () -> SettingException.require(
                settings.isDisableThreadPool(),
                "spring.cloud.circuitbreaker.resilience4j.disable-thread-pool must be true:"
                        + " a time limiter would give up on a charge without stopping it");
    }

    @Bean
    @ConditionalOnAvailableEndpoint
    CircuitEndpointExtension circuitEndpointExtension(CircuitRegistry circuits, CircuitBreakerEndpoint endpoint) {
        return new CircuitEndpointExtension(circuits, endpoint);
    }

    @Bean
    @ConditionalOnAvailableEndpoint
    EventsEndpointExtension eventsEndpointExtension(CircuitBreakerEventsEndpoint endpoint) {
        return new EventsEndpointExtension(endpoint);
    }
}
