package dev.paymentagent.webhook;

import dev.paymentagent.support.Ids;
import dev.paymentagent.support.database.Transactions;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.simple.JdbcClient;

/** With no receiver, nothing is written and there is no courier. */
@Configuration(proxyBeanMethods = false)
class WebhookConfiguration {

    private final String url;

    WebhookConfiguration(Environment settings) {
        url = settings.getProperty("payments.events.url", "");
    }

    @Bean
    EventPublisher announcer(JdbcClient jdbc, Ids ids, Clock clock) {
        return url.isBlank() ? (topic, data) -> {} : new Outbox(jdbc, ids, clock);
    }

    @Bean
    @Nullable
    WebhookDispatcher courier(
            EventPublisher eventPublisher,
            Environment settings,
            Transactions transactions,
            MeterRegistry meters,
            Clock clock) {
        if (!(eventPublisher instanceof Outbox outbox)) {
            return null;
        }
        List<String> secrets = Binder.get(settings)
                .bind("payments.events.secret", Bindable.listOf(String.class))
                .orElseGet(List::of);
        return new WebhookDispatcher(outbox, new WebhookEndpoint(url, secrets), transactions, meters, clock);
    }
}
