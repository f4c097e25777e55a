package dev.paymentagent.circuit;

import dev.paymentagent.agent.api.AgentCall;
import dev.paymentagent.circuit.state.CircuitSnapshot;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.support.database.Transactions;
import dev.paymentagent.webhook.EventPublisher;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.springboot.circuitbreaker.monitoring.endpoint.CircuitBreakerEndpoint;
import io.github.resilience4j.springboot.circuitbreaker.monitoring.endpoint.CircuitBreakerEventsEndpoint;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.cloud.circuitbreaker.resilience4j.Resilience4JConfigurationProperties;
import org.springframework.cloud.client.circuitbreaker.CircuitBreakerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.simple.JdbcClient;

@Configuration(proxyBeanMethods = false)
public class CircuitConfiguration {

    @Bean
    @DependsOnDatabaseInitialization
    CircuitRegistry circuits(
            Environment settings,
            CircuitBreakerFactory<?, ?> factory,
            Resilience4JConfigurationProperties factorySettings,
            CircuitBreakerRegistry registry,
            JdbcClient jdbc,
            Transactions transactions,
            EventPublisher eventPublisher,
            MeterRegistry metrics,
            Clock clock) {
        SettingException.require(
                factorySettings.isDisableThreadPool(),
                "spring.cloud.circuitbreaker.resilience4j.disable-thread-pool must be true:"
                        + " a time limiter would give up on a charge without stopping it");
        var rows = new CircuitRepository(jdbc, transactions, eventPublisher);
        return new CircuitRegistry(names(settings), factory, registry, rows, metrics, clock);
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

    private static List<String> names(Environment settings) {
        List<String> names = new ArrayList<>(List.of(CircuitSnapshot.PAYMENT_SERVICE, CircuitSnapshot.CHAT_MODEL));
        if (!settings.getProperty("payments.agent.fallback-model.name", "").isBlank()) {
            names.add(CircuitSnapshot.FALLBACK_MODEL);
        }
        Binder.get(settings)
                .bind("payments.agents", Bindable.mapOf(String.class, Object.class))
                .ifBound(agents ->
                        agents.keySet().stream().sorted().forEach(agent -> names.add(AgentCall.circuitOf(agent))));
        return names;
    }
}
