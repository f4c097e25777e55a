package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.paymentagent.json.Json;
import dev.paymentagent.payment.Sha256;
import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.provider.stripe.FakeObject;
import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.provider.stripe.Hold;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.JarProcess;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The packaged jar is killed with -9, again and again, while clients pay, refund and retry their keys. */
@Tag("load")
class KilledUnderLoadIT {

    private static final int CLIENTS = 8;
    private static final int SETTLED_BETWEEN_KILLS = 40;
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** Every reply that one key got. The last is final. */
    private record Order(String keyHash, List<Response> replies) {

        Response last() {
            return replies.get(replies.size() - 1);
        }
    }

    private final Queue<Order> orders = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean closing = new AtomicBoolean();
    private final ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    private final FakeStripe stripe = new FakeStripe(Clock.systemUTC());

    @AfterEach
    void stop() {
        threads.shutdownNow();
        stripe.close();
    }

    @Test
    void bothBooksAgreeAndEveryReplyHeld() {
        stripe.delayEachCall(Duration.ofMillis(10));
        String[] settings =
                TestService.all(StripeFixture.settings(stripe), new String[] {"payments.reconciler.first-delay=200ms"});
        try (JarProcess jar = JarProcess.start(settings)) {
            Client shop = jar.client().as("shop-key");
            List<CompletableFuture<Void>> clients = Stream.generate(
                            () -> CompletableFuture.runAsync(() -> shop(shop), threads))
                    .limit(CLIENTS)
                    .toList();

            // One request is held at a chosen step. The kill interrupts the other requests at random steps.
            killDuring(jar, Endpoint.CONFIRM, Hold.afterCommit());
            killDuring(jar, Endpoint.CREATE, Hold.afterCommit());
            killDuring(jar, Endpoint.CONFIRM, Hold.inTransit());
            killDuring(jar, Endpoint.REFUND, Hold.afterCommit());
            closing.set(true);
            clients.forEach(CompletableFuture::join);

            orders.forEach(order -> assertHeld(order, shop));
            assertThat(orders).extracting(order -> order.last().summary()).contains("409 not_paid no");
            assertThat(shop.get("/payments?status=pending").json().path("data")).isEmpty();
            assertThat(moved()).hasSize((int) orders.stream()
                    .filter(order -> order.last().status() == 201)
                    .count());

            jar.stop();
            JarProcess.Finished compared =
                    StripeFixture.reconcile(stripe, jar.folder().resolve("data"));
            assertThat(compared.output()).contains(moved().size() + " succeeded here", "The books agree.");
            assertThat(compared.exitCode()).isZero();
            assertThat(jar.log()).doesNotContain(FakeStripe.API_KEY, "shop-key");
            System.out.println(orders.size() + " keys, " + moved().size() + " paid");
        }
    }

    private void killDuring(JarProcess jar, Endpoint endpoint, Hold hold) {
        awaitMoreOrders();
        stripe.next(endpoint, hold);
        hold.awaitArrival();
        jar.kill();
        jar.relaunch().awaitReady();
        awaitMoreOrders();
        hold.release();
    }

    private void awaitMoreOrders() {
        int target = orders.size() + SETTLED_BETWEEN_KILLS;
        await().atMost(PATIENCE).until(() -> orders.size() >= target);
    }

    private void shop(Client shop) {
        while (!closing.get()) {
            Response charge = insist(shop, keyed -> keyed.pay("3"));
            if (charge.status() == 201) {
                insist(shop, keyed -> AbstractStripeTest.refund(keyed, charge, "1"));
            }
        }
    }

    /** Sends one key until its reply is final, as a client should. */
    private Response insist(Client shop, Function<Client, Response> request) {
        String key = UUID.randomUUID().toString();
        Order order = new Order(Sha256.of(Json.write(List.of("shop", key))), new ArrayList<>());
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .atMost(PATIENCE)
                .dontCatchUncaughtExceptions()
                .ignoreException(UncheckedIOException.class)
                .until(() -> {
                    order.replies().add(request.apply(shop.key(key)));
                    return order.last().status() < 500
                            && order.last().at("final").equals("true");
                });
        orders.add(order);
        return order.last();
    }

    private void assertHeld(Order order, Client shop) {
        Response last = order.last();
        List<String> paid = moved().stream()
                .filter(object -> order.keyHash().equals(object.metadata().get("key_sha256")))
                .map(FakeObject::paymentId)
                .toList();
        assertThat(last.summary()).isIn("201 succeeded yes", "409 not_paid no");
        assertThat(paid).isEqualTo(last.status() == 201 ? List.of(last.at("id")) : List.of());
        assertThat(shop.get("/payments/" + AbstractStripeTest.idOf(last)).at("charged"))
                .isEqualTo(last.at("charged"));
        for (Response earlier : order.replies()) {
            if (earlier.status() == 202) {
                assertThat(earlier.at("id")).isEqualTo(AbstractStripeTest.idOf(last));
            }
            if ("no".equals(earlier.at("charged"))) {
                assertThat(paid).doesNotContain(AbstractStripeTest.idOf(earlier));
            }
        }
    }

    private List<FakeObject> moved() {
        return Stream.concat(stripe.charges().stream(), stripe.refunds().stream())
                .filter(FakeObject::succeeded)
                .toList();
    }
}
