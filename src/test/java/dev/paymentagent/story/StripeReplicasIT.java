package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.provider.stripe.FakeObject;
import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.provider.stripe.Fault;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.FakeClock;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestDatabases;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Two replicas of the service share one PostgreSQL database. */
class StripeReplicasIT {

    private final FakeClock clock = new FakeClock();
    private final FakeStripe stripe = new FakeStripe(clock);

    @AfterEach
    void stop() {
        stripe.close();
    }

    @Test
    void twoReplicasChargeOnceForTwentyCopiesAndTheirDatabaseRefusesALiveKey() throws IOException {
        String[] settings = TestService.all(
                StripeFixture.settings(stripe),
                new String[] {"spring.datasource.url=" + TestDatabases.newPostgresUrl()});
        try (TestService one = new TestService(clock, settings);
                TestService other = new TestService(clock, settings)) {
            List<Client> replicas = Stream.of(one, other)
                    .map(replica -> replica.client().as("shop-key").key("k"))
                    .toList();
            CountDownLatch copiesAnswered = new CountDownLatch(19);
            stripe.next(Endpoint.CONFIRM, call -> {
                Race.await(copiesAnswered);
                return Fault.commitThenDrop().apply(call);
            });

            List<Response> replies = Race.of(20, copy -> {
                Response reply = replicas.get(copy % 2).pay("50");
                copiesAnswered.countDown();
                return reply;
            });
            FakeStripe.SignedEvent event = stripe.event(
                    "payment_intent.succeeded", stripe.intents().get(0).id());
            other.client().with("Stripe-Signature", event.signature()).post("/webhooks/stripe", event.body());
            one.pass(Duration.ZERO);

            assertThat(replies)
                    .extracting(Response::summary)
                    .containsOnlyOnce("202 pending unknown")
                    .containsOnly("202 pending unknown", "409 in_progress unknown");
            assertThat(replicas.get(1).pay("50").summary()).isEqualTo("201 succeeded yes");
            assertThat(replicas.get(0).pay("60").summary()).isEqualTo("422 idempotency_key_reused yes");
            assertThat(stripe.intents()).extracting(FakeObject::amount).containsExactly(5000L);

            assertThatThrownBy(() -> other.restart("payments.stripe.api-key=sk_live_fake"))
                    .rootCause()
                    .hasMessageContainingAll("belongs to stripe (test)", "stripe (live)")
                    .hasMessageNotContaining("sk_live_fake");
        }
    }
}
