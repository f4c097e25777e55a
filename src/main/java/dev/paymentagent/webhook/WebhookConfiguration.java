package dev.paymentagent.webhook;

import dev.paymentagent.support.Ids;
import dev.paymentagent.support.database.Transactions;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.simple.JdbcClient;

@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(WebhookSettings.class)
class WebhookConfiguration {
    @Bean
    EventPublisher eventPublisher(WebhookSettings settings, JdbcClient jdbc, Ids ids, Clock clock) {
        return settings.enabled() ? new Outbox(jdbc, ids, clock) : (topic, data) -> {};
    }

    @Bean
    @Nullable
    WebhookDispatcher webhookDispatcher(
            WebhookSettings settings,
            EventPublisher publisher,
            Transactions transactions,
            MeterRegistry meters,
            Clock clock) {
        return publisher instanceof Outbox outbox
                ? new WebhookDispatcher(outbox, new WebhookEndpoint(settings), transactions, meters, clock)
                : null;
    }
}
