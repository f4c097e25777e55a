package dev.paymentagent.webhook;

import dev.paymentagent.audit.AuditLog;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.payment.Ids;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The webhook and Slack each have their own outbox and dispatcher, so that one that is down does not delay the other. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties({WebhookSettings.class, SlackSettings.class})
class WebhookConfiguration {

    private final Outbox webhookOutbox;
    private final Outbox slackOutbox;

    WebhookConfiguration(JdbcClient jdbc, Ids ids, Clock clock) {
        webhookOutbox = new Outbox(Outbox.Channel.WEBHOOK, jdbc, ids, clock);
        slackOutbox = new Outbox(Outbox.Channel.SLACK, jdbc, ids, clock);
    }

    @Bean
    EventPublisher eventPublisher(WebhookSettings webhook, SlackSettings slack, Transactions transactions) {
        return (topic, data) -> {
            if (webhook.enabled()) {
                webhookOutbox.publish(topic, data);
            }
            if (slack.enabled()) {
                slackOutbox.publish(topic, data);
            }
            if (webhook.enabled() || slack.enabled()) {
                transactions.announceWork();
            }
        };
    }

    @Bean
    @Primary
    @Nullable
    WebhookDispatcher webhookDispatcher(
            WebhookSettings settings, Transactions transactions, MeterRegistry meters, Clock clock) {
        return settings.enabled()
                ? new WebhookDispatcher(
                        webhookOutbox,
                        new WebhookEndpoint(settings.url(), settings.signingKeys()),
                        transactions,
                        meters,
                        clock)
                : null;
    }

    @Bean
    @Nullable
    WebhookDispatcher slackDispatcher(
            SlackSettings settings, Transactions transactions, MeterRegistry meters, Clock clock) {
        return settings.enabled()
                ? new WebhookDispatcher(
                        slackOutbox, new WebhookEndpoint(settings.slackUrl(), List.of()), transactions, meters, clock)
                : null;
    }

    @Bean
    OutboxService outboxService(
            WebhookSettings webhook,
            SlackSettings slack,
            Transactions transactions,
            AuditLog audit,
            MeterRegistry meters,
            Clock clock) {
        List<Outbox> inUse = Stream.of(webhookOutbox, slackOutbox)
                .filter(outbox -> outbox.equals(webhookOutbox) ? webhook.enabled() : slack.enabled())
                .toList();
        return new OutboxService(inUse, transactions, audit, meters, clock);
    }
}
