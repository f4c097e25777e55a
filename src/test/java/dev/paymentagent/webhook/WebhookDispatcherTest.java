package dev.paymentagent.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.standardwebhooks.Webhook;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.remote.LoopbackServer;
import dev.paymentagent.remote.LoopbackServer.Request;
import dev.paymentagent.remote.LoopbackServer.Response;
import dev.paymentagent.testing.FakeClock;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.TestDatabases;
import dev.paymentagent.testing.TestDatabases.Kind;
import dev.paymentagent.testing.TestDatabases.Store;
import dev.paymentagent.webhook.EventPublisher.Topic;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WebhookDispatcherTest {

    private static final String SECRET = "whsec_" + "A".repeat(32);
    private static final String NEXT_SECRET = "whsec_" + "B".repeat(44);

    private final FakeClock clock = new FakeClock();
    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final List<Request> received = new CopyOnWriteArrayList<>();
    private volatile int status = 204;
    private volatile String retryAfter;
    private final CountDownLatch thawed = new CountDownLatch(1);
    private final LoopbackServer server = new LoopbackServer(request -> {
        received.add(request);
        if (request.body().contains("hang")) {
            Race.await(thawed);
        }
        return retryAfter == null
                ? Response.of(status, "")
                : Response.of(status, "").header("Retry-After", retryAfter);
    });
    private final Store store;
    private final Outbox outbox;
    private final WebhookDispatcher dispatcher;

    WebhookDispatcherTest() {
        store = TestDatabases.create(database());
        outbox = new Outbox(Outbox.Channel.WEBHOOK, store.jdbc(), new Ids(clock, new Random(1)), clock);
        dispatcher = newDispatcher();
    }

    Kind database() {
        return Kind.SQLITE;
    }

    @AfterEach
    void close() {

        server.close();
        store.close();
    }

    @Test
    void theReferenceLibraryAcceptsAnEventUnderEitherSecret() throws Exception {
        // The library checks the timestamp against the real time.
        clock.advance(Duration.between(clock.instant(), Instant.now()));
        store.transactions().run(() -> outbox.publish(Topic.PAYMENT_APPROVAL_NEEDED, Map.of("caller", "café")));

        dispatcher.runOnce();
        dispatcher.runOnce();

        assertThat(received).hasSize(1);
        Request sent = received.get(0);
        assertThat(sent.path()).isEqualTo("/hooks/");
        assertThat(sent.body())
                .isEqualTo(
                        "{\"type\":\"payment.approval_needed\",\"timestamp\":\"%s\",\"data\":{\"caller\":\"café\"}}",
                        clock.instant());
        Map<String, List<String>> headers = new HashMap<>();
        sent.headers().forEach((name, value) -> headers.put(name, List.of(value)));
        new Webhook(SECRET).verify(sent.body(), headers);
        new Webhook(NEXT_SECRET).verify(sent.body(), headers);
        assertThatThrownBy(() -> new Webhook(SECRET).verify(sent.body() + " ", headers))
                .hasMessageContaining("signature");
    }

    @Test
    void aChangeThatIsRolledBackIsNotAnnounced() {
        assertThatThrownBy(() -> store.transactions().run(() -> {
                    outbox.publish(Topic.CIRCUIT_OPENED, Map.of());
                    throw new IllegalStateException("the change failed");
                }))
                .hasMessage("the change failed");

        dispatcher.runOnce();

        assertThat(received).isEmpty();
    }

    @Test
    void aFailedEventComesAgainUnderItsIdUntilItIsAccepted() {
        announce(1);
        status = 302;
        dispatcher.runOnce();
        pass(Duration.ofSeconds(4));
        assertThat(received).hasSize(1);

        status = 200;
        pass(Duration.ofSeconds(1));
        pass(Duration.ofDays(9));

        assertThat(ids()).hasSize(2).containsOnly(ids().get(0));
        assertThat(received.get(1).body()).isEqualTo(received.get(0).body());
        assertThat(kept()).isZero();
    }

    @Test
    void theTriesRunOutAndTheEventIsKept() {
        announce(1);
        status = 500;

        for (int day = 0; day < 20; day++) {
            pass(Duration.ofDays(1));
        }

        assertThat(received).hasSize(11);
        assertThat(meters.counter("payments.event.tries", "result", "abandoned").count())
                .isEqualTo(1);
        assertThat(kept()).isEqualTo(1);
    }

    @Test
    void retryAfterHoldsEveryEventOnEveryReplicaForAtMostADay() {
        announce(1);
        status = 429;
        retryAfter = "600";
        dispatcher.runOnce();
        announce(2);
        clock.advance(Duration.ofSeconds(599));
        newDispatcher().runOnce();
        assertThat(received).hasSize(1);
        assertThat(isDue()).isFalse();
        assertThat(outbox.backlog().pausedUntil()).isEqualTo(clock.instant().plusSeconds(1));

        retryAfter = "9999999999";
        clock.advance(Duration.ofSeconds(1));
        assertThat(isDue()).isTrue();
        dispatcher.runOnce();
        assertThat(received).hasSize(2);

        status = 204;
        pass(Duration.ofDays(1));
        assertThat(kept()).isZero();
        assertThat(isDue()).isFalse();
    }

    @Test
    void aReceiverThatIsGoneGetsNothingUntilAResendAndThenEverything() {
        announce(3);
        status = 410;
        dispatcher.runOnce();
        announce(2);
        status = 204;
        clock.advance(Duration.ofDays(30));
        newDispatcher().runOnce();
        assertThat(received).hasSize(1);
        assertThat(outbox.backlog().gone()).isTrue();
        assertThat(isDue()).isFalse();

        store.transactions().run(outbox::resend);
        dispatcher.runOnce();

        assertThat(Set.copyOf(ids())).hasSize(5);
        assertThat(kept()).isZero();
        assertThat(outbox.backlog().gone()).isFalse();
    }

    @Test
    void aDeliveryThatHangsHoldsUpNoOther() {
        store.transactions().run(() -> outbox.publish(Topic.CIRCUIT_OPENED, Map.of("hang", true)));
        CompletableFuture<Void> hanging =
                CompletableFuture.runAsync(dispatcher::runOnce, work -> new Thread(work).start());
        await().until(() -> received.size() == 1);
        announce(50);

        dispatcher.runOnce();

        assertThat(kept()).isOne();
        thawed.countDown();
        hanging.join();
        assertThat(ids()).hasSize(51).doesNotHaveDuplicates();
    }

    @Test
    void aDeadReceiverGetsFewTriesInAPass() {
        announce(100);
        status = 503;

        dispatcher.runOnce();

        assertThat(received).hasSize(32);
    }

    @Test
    void racingReplicasSendEachEventOnce() {
        announce(200);

        Race.of(4, replica -> {
            newDispatcher().runOnce();
            return replica;
        });

        assertThat(ids()).hasSize(200).doesNotHaveDuplicates();
    }

    @Test
    void anEventThatADeadReplicaClaimedIsSentWhenTheLeaseEnds() {
        announce(1);
        store.transactions().run(() -> outbox.claim(outbox.next().orElseThrow(), Duration.ofSeconds(30)));

        pass(Duration.ofSeconds(29));
        assertThat(received).isEmpty();

        pass(Duration.ofSeconds(1));
        assertThat(received).hasSize(1);
    }

    private WebhookDispatcher newDispatcher() {
        WebhookSettings settings = new WebhookSettings(server.origin() + "/hooks/", List.of(SECRET, NEXT_SECRET));
        WebhookEndpoint endpoint = new WebhookEndpoint(settings.url(), settings.signingKeys());
        return new WebhookDispatcher(outbox, endpoint, store.transactions(), meters, clock);
    }

    private void announce(int events) {
        store.transactions()
                .run(() ->
                        IntStream.range(0, events).forEach(n -> outbox.publish(Topic.PAYMENT_SETTLED, Map.of("n", n))));
    }

    private void pass(Duration time) {
        clock.advance(time);
        dispatcher.runOnce();
    }

    private List<String> ids() {
        return received.stream().map(sent -> sent.headers().get("webhook-id")).toList();
    }

    private boolean isDue() {
        Long due =
                store.jdbc().sql(outbox.due().query()).query(Long.class).list().get(0);
        return outbox.due().test().test(due, clock.millis());
    }

    private int kept() {
        return store.jdbc()
                .sql("select count(*) from outbox")
                .query(Integer.class)
                .single();
    }
}
