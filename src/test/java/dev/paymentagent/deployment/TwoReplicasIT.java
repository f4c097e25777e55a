package dev.paymentagent.deployment;

import static dev.paymentagent.deployment.JarSettings.TIMEOUT;
import static dev.paymentagent.deployment.JarSettings.inBackground;
import static dev.paymentagent.deployment.JarSettings.shop;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.paymentagent.json.Json;
import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.provider.stripe.FakeObject;
import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.provider.stripe.Fault;
import dev.paymentagent.provider.stripe.Hold;
import dev.paymentagent.remote.LoopbackServer;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.JarProcess;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Two processes on one PostgreSQL database. The tests share the processes, so they run in order. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("load")
class TwoReplicasIT {

    private static final Duration COOLDOWN = Duration.ofSeconds(6);

    private final FakeStripe stripe = new FakeStripe(Clock.systemUTC());
    private final Set<String> announcedPaid = ConcurrentHashMap.newKeySet();
    private final LoopbackServer receiver = new LoopbackServer(request -> {
        JsonNode data = Json.MAPPER.readTree(request.body()).path("data");
        if (data.path("charged").asString("").equals("yes")) {
            announcedPaid.add(data.path("payment_id").asString());
        }
        return LoopbackServer.Response.of(200, "");
    });
    private EmbeddedPostgres.Builder database;
    private EmbeddedPostgres postgres;
    private JarProcess first;
    private JarProcess second;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        database = EmbeddedPostgres.builder()
                .setDataDirectory(folder)
                .setCleanDataDirectory(false)
                .setPort(JarProcess.freePort())
                .setServerConfig("synchronous_commit", "on")
                .setPGStartupWait(TIMEOUT);
        postgres = database.start();
        String[] settings = TestService.all(
                JarSettings.payer("capped", 100),
                JarSettings.onStripe(
                        stripe,
                        "spring.datasource.url=" + postgres.getJdbcUrl("postgres", "postgres"),
                        "resilience4j.circuitbreaker.instances.paymentService.wait-duration-in-open-state=" + COOLDOWN,
                        "payments.provider-timeout=5s",
                        "payments.events.url=" + receiver.origin(),
                        "payments.events.secret=whsec_" + "A".repeat(32),
                        "logging.structured.format.console=ecs"));
        first = JarProcess.launch(JarProcess.QUICK_START, settings);
        second = JarProcess.launch(JarProcess.QUICK_START, settings);
        first.awaitReady();
        second.awaitReady();
    }

    @AfterAll
    void stop() throws IOException {
        first.close();
        second.close();
        postgres.close();
        receiver.close();
        stripe.close();
    }

    @Test
    @Order(1)
    void aReplicaThatIsKilledLosesNothingAndDoublesNothing() {
        try (LoadGenerator load = newLoad()) {
            load.payUntilFinal(LoadGenerator.newAmount());
            load.payUntilFinal(LoadGenerator.newAmount());
            int orphan = LoadGenerator.newAmount();
            Hold charged = Hold.afterCommit();
            stripe.next(Endpoint.CONFIRM, charged);
            CompletableFuture<Response> cutOff = inBackground(() -> LoadGenerator.pay(shop(first), orphan));
            charged.awaitArrival();
            load.keepPaying(16);
            load.awaitMorePaid(20);

            first.kill();
            charged.release();
            cutOff.exceptionally(lost -> null).join();

            assertThat(load.payUntilFinal(orphan).summary()).isEqualTo("201 succeeded yes");
            load.assertTheBooksAgree();
        } finally {
            first.kill();
            first.relaunch().awaitReady();
        }
    }

    @Test
    @Order(2)
    void aDatabaseRestartUnderLoadLosesNothingAndDoublesNothing() throws IOException {
        try (LoadGenerator load = newLoad()) {
            int inDoubt = LoadGenerator.newAmount();
            Hold charged = Hold.afterCommit();
            stripe.next(Endpoint.CONFIRM, charged);
            CompletableFuture<Response> uncommitted = inBackground(() -> LoadGenerator.pay(shop(second), inDoubt));
            charged.awaitArrival();
            load.keepPaying(16);
            load.awaitMorePaid(20);
            int linesBefore = (int) second.log().lines().count();

            postgres.close();
            try {
                charged.release();
                assertRefusedButAlive();
                assertThat(uncommitted.join().summary()).isEqualTo("202 pending unknown");
            } finally {
                postgres = database.start();
            }

            load.awaitMorePaid(20);
            assertThat(load.payUntilFinal(inDoubt).summary()).isEqualTo("201 succeeded yes");
            load.assertTheBooksAgree();
            assertThat(second.log().lines().skip(linesBefore)).hasSizeLessThan(50);
        }
    }

    @Test
    @Order(3)
    void racingRequestsNeverPassALimit() {
        List<String> replies = Race.of(
                60,
                runner -> replica(runner)
                        .as("capped-key")
                        .key("race-" + runner)
                        .pay("10")
                        .summary());

        assertThat(replies).containsOnly("201 succeeded yes", "403 policy_denied no");
        assertThat(stripe.charges())
                .filteredOn(charge -> charge.amount() == 1000)
                .hasSize(10);
    }

    @Test
    @Order(4)
    void aThousandCopiesOfOneRequestMakeOneCharge() {
        int cents = LoadGenerator.newAmount();

        List<Response> replies = Race.of(1000, runner -> LoadGenerator.pay(replica(runner), cents));

        List<FakeObject> intents = stripe.intents().stream()
                .filter(intent -> intent.amount() == cents)
                .toList();
        assertThat(intents).singleElement().matches(FakeObject::succeeded);
        assertThat(replies).extracting(reply -> reply.at("charged")).doesNotContain("no");
        assertThat(replies)
                .filteredOn(reply -> reply.status() == 201)
                .extracting(reply -> reply.at("id"))
                .containsOnly(intents.get(0).paymentId());
    }

    @Test
    @Order(5)
    void anOutageGetsOneTrialPerCooldownFromAllReplicas() {
        List<Instant> calls = new CopyOnWriteArrayList<>();
        Fault down = call -> {
            calls.add(Instant.now());
            return Fault.unavailable().apply(call);
        };
        stripe.always(down, Endpoint.CREATE);
        for (int i = 0; i < 8; i++) {
            LoadGenerator.pay(replica(i), LoadGenerator.newAmount());
        }
        int untilOpen = calls.size();
        assertThat(untilOpen).isBetween(5, 6);

        try (LoadGenerator load = newLoad()) {
            load.keepPaying(16);
            await().atMost(TIMEOUT).until(() -> calls.size() >= untilOpen + 2);
            stripe.heal();
            load.awaitMorePaid(20);
            load.assertTheBooksAgree();
        }

        // The fifth failure overall is the third on one replica, and it opens the circuit.
        List<Instant> tripAndTrials = new ArrayList<>(List.of(calls.get(4)));
        tripAndTrials.addAll(calls.subList(untilOpen, calls.size()));
        for (int i = 1; i < tripAndTrials.size(); i++) {
            assertThat(tripAndTrials.get(i)).isAfter(tripAndTrials.get(i - 1).plus(COOLDOWN));
        }
        await().until(() -> IntStream.of(0, 1)
                .allMatch(n -> replica(n).get("/circuits").at("overall_status").equals("ALL_CLOSED")));
    }

    @Test
    @Order(6)
    void sigtermLetsAPaymentInFlightFinish() {
        int cents = LoadGenerator.newAmount();
        Hold confirming = Hold.inTransit();
        stripe.next(Endpoint.CONFIRM, confirming);
        CompletableFuture<Response> inFlight = inBackground(() -> LoadGenerator.pay(shop(first), cents));
        confirming.awaitArrival();

        first.signalStop();
        await().until(() -> first.log().contains("Commencing graceful shutdown"));
        confirming.release();

        assertThat(inFlight.join().summary()).isEqualTo("201 succeeded yes");
        first.awaitExit();
        assertThat(first.log()).contains("Graceful shutdown complete");
        assertThat(LoadGenerator.pay(shop(second), cents).header("Idempotent-Replayed"))
                .isEqualTo("true");
        assertThat(stripe.charges())
                .filteredOn(charge -> charge.amount() == cents)
                .hasSize(1);
    }

    @Test
    @Order(7)
    void throughAllOfThatEveryChargeWasAnnouncedAndLogsWereJson() {
        Set<String> charged =
                stripe.charges().stream().map(FakeObject::paymentId).collect(Collectors.toSet());

        await().atMost(TIMEOUT).untilAsserted(() -> assertThat(announcedPaid).isEqualTo(charged));
        // A newer JVM prints warnings of its own.
        assertThat(second.log().lines().filter(line -> !line.startsWith("WARNING:") && !line.isBlank()))
                .isNotEmpty()
                .allMatch(line -> Json.MAPPER.readTree(line).has("message"));
    }

    private void assertRefusedButAlive() {
        int cents = LoadGenerator.newAmount();
        assertThat(Race.of(200, runner -> LoadGenerator.pay(replica(runner), cents)))
                .allMatch(reply -> reply.header("Retry-After") != null)
                .extracting(Response::summary)
                .containsOnly("503 storage_unavailable unknown");
        assertThat(stripe.intents()).noneMatch(intent -> intent.amount() == cents);
        assertThat(second.client().get("/actuator/health/liveness").status()).isEqualTo(200);
        assertThat(second.client().get("/actuator/health/readiness").status()).isEqualTo(200);
        assertThat(shop(second).get("/actuator/prometheus").status()).isEqualTo(200);
    }

    private LoadGenerator newLoad() {
        return new LoadGenerator(stripe, shop(first), shop(second));
    }

    private Client replica(int turn) {
        return shop(turn % 2 == 0 ? first : second);
    }
}
