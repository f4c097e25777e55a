package dev.paymentagent.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.remote.LoopbackServer;
import dev.paymentagent.testing.FakeClock;
import dev.paymentagent.testing.TestDatabases;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SlackDeliveryTest {

    @Test
    void slackGetsItsMessageUnsignedWhileTheWebhookIsDown() {
        List<LoopbackServer.Request> received = new CopyOnWriteArrayList<>();
        FakeClock clock = new FakeClock();
        try (TestDatabases.Store store = TestDatabases.create(TestDatabases.Kind.SQLITE);
                LoopbackServer slack = new LoopbackServer(request -> {
                    received.add(request);
                    return LoopbackServer.Response.of(200, "ok");
                })) {
            SlackSettings settings = new SlackSettings(slack.origin() + "/services/secret");
            WebhookConfiguration beans = new WebhookConfiguration(store.jdbc(), new Ids(clock, new Random(1)), clock);
            EventPublisher events = beans.eventPublisher(
                    new WebhookSettings("http://127.0.0.1:9", List.of("A".repeat(32))), settings, store.transactions());
            store.transactions()
                    .run(() -> events.publish(
                            EventPublisher.Topic.PAYMENT_APPROVAL_REMINDER,
                            Map.of(
                                    "kind",
                                    "refund",
                                    "amount",
                                    "5.00",
                                    "currency",
                                    "USD",
                                    "reason",
                                    "&".repeat(5000),
                                    "console_url",
                                    "https://pay.example.com/#/payments/pay_1")));

            beans.slackDispatcher(settings, store.transactions(), new SimpleMeterRegistry(), clock)
                    .runOnce();

            assertThat(received).hasSize(1);
            assertThat(received.get(0).headers()).doesNotContainKey("webhook-signature");
            JsonNode message = Json.MAPPER.readTree(received.get(0).body());
            assertThat(message.path("text").asString())
                    .isEqualTo("A refund of 5.00 USD still needs approval, and will soon expire.");
            assertThat(message.at("/blocks/1/text/text").asString()).hasSizeLessThan(3000);
            assertThat(message.at("/blocks/2/text/text").asString())
                    .isEqualTo("<https://pay.example.com/#/payments/pay_1|Open it in the console>");
        }
    }
}
