package dev.paymentagent.deployment;

import static dev.paymentagent.deployment.JarSettings.TIMEOUT;
import static dev.paymentagent.deployment.JarSettings.inBackground;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.paymentagent.agent.FakeModel;
import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.provider.stripe.Fault;
import dev.paymentagent.provider.stripe.Hold;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.JarProcess;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** One real process on SQLite, in a 512 MB heap, with the default limits on load. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SingleInstanceIT {

    private final FakeStripe stripe = new FakeStripe(Clock.systemUTC());
    private final FakeModel model = new FakeModel().recording(false);
    private final JarProcess service = JarProcess.start(JarSettings.onStripe(
            stripe,
            "spring.ai.openai.base-url=" + model.url(),
            "payments.agent.model-timeout=2m",
            "payments.agent.max-duration=3m",
            "resilience4j.circuitbreaker.instances.paymentService.wait-duration-in-open-state=1h"));
    private final Client shop = JarSettings.shop(service);

    @AfterAll
    void stop() {
        service.close();
        model.close();
        stripe.close();
    }

    @Test
    @Order(1)
    void aSecondProcessOnTheFolderIsRefusedAndTheFirstCarriesOn() {
        JarProcess.Finished second = JarProcess.run(
                "--server.port=0", "--payments.data-dir=" + service.folder().resolve("data"));

        assertThat(second.exitCode()).isNotZero();
        assertThat(second.output()).contains("Another payment-agent is using").doesNotContain("\tat ");
        Response paid = LoadGenerator.pay(shop, LoadGenerator.newAmount());
        assertThat(paid.summary()).isEqualTo("201 succeeded yes");
        assertThat(shop.get("/runs/" + paid.at("run_id")).at("trace_id"))
                .as("tracing is off by default")
                .isNull();
    }

    @Test
    @Order(2)
    @EnabledOnOs(OS.LINUX)
    void aFullDiskSendsNothingAndNeedsNoRestart() throws Exception {
        try (LoadGenerator load = new LoadGenerator(stripe, shop)) {
            int inDoubt = LoadGenerator.newAmount();
            Hold charged = Hold.afterCommit();
            stripe.next(Endpoint.CONFIRM, charged);
            CompletableFuture<Response> uncommitted = inBackground(() -> LoadGenerator.pay(shop, inDoubt));
            charged.awaitArrival();
            int sent = stripe.intents().size();
            long linesBefore = service.log().lines().count();

            limitFileSize("1");
            try {
                charged.release();
                assertThat(uncommitted.join().summary()).isEqualTo("202 pending unknown");
                for (int round = 0; round < 10; round++) {
                    assertThat(Race.of(20, runner -> LoadGenerator.pay(shop, LoadGenerator.newAmount())))
                            .extracting(Response::summary)
                            .containsOnly("503 storage_unavailable unknown");
                }
                assertThat(stripe.intents()).hasSize(sent);
                assertThat(shop.get("/actuator/health/liveness").status()).isEqualTo(200);
                assertThat(service.log().lines().skip(linesBefore)).hasSizeLessThan(20);
            } finally {
                limitFileSize("unlimited");
            }

            load.keepPaying(8);
            load.awaitMorePaid(20);
            load.close();
            assertThat(load.payUntilFinal(inDoubt).summary()).isEqualTo("201 succeeded yes");
            load.assertTheBooksAgree();
        }
    }

    @Test
    @Order(3)
    void aThousandClientsWaitOnTheModelAndOthersStillGetIn() {
        int before = stripe.charges().size();
        // Clients arrive and leave a hundred at a time, so that the test does not depend on the machine's speed.
        Semaphore arriving = new Semaphore(100);
        Semaphore leaving = new Semaphore(0);
        model.answerWith(request -> {
            arriving.release();
            leaving.acquireUninterruptibly();
            return FakeModel.Reply.pay("5", "USD");
        });
        List<String> replies = new CopyOnWriteArrayList<>();
        CompletableFuture<?> crowd = inBackground(() -> Race.of(1000, runner -> {
            arriving.acquireUninterruptibly();
            replies.add(shop.key("crowd-" + runner).say("Pay $5").summary());
            arriving.release();
            leaving.release();
            return runner;
        }));
        try {
            await().atMost(TIMEOUT).until(() -> model.count() == 1000 || !replies.isEmpty());
            assertThat(replies).as(service::log).isEmpty();
            assertThat(LoadGenerator.pay(shop, LoadGenerator.newAmount()).summary())
                    .isEqualTo("201 succeeded yes");
            assertThat(shop.get("/actuator/health").status()).isEqualTo(200);
        } finally {
            leaving.release(100);
        }

        crowd.join();
        assertThat(Set.copyOf(replies)).as(service::log).containsOnly("201 succeeded yes");
        assertThat(stripe.charges()).hasSize(before + 1001);
    }

    @Test
    @Order(4)
    void anOpenCircuitSurvivesAKillAndFailsNoProbe() {
        stripe.always(Fault.unavailable());
        for (int i = 0; i < 3; i++) {
            assertThat(LoadGenerator.pay(shop, LoadGenerator.newAmount()).summary())
                    .isEqualTo("502 provider_unavailable no");
        }
        stripe.heal();
        int requests = stripe.requests().size();

        service.kill();
        service.relaunch().awaitReady();

        // Until the provider has been asked about a restore, the key may belong to a payment that the ledger lacks.
        assertThat(LoadGenerator.pay(shop, LoadGenerator.newAmount()).summary()).isEqualTo("503 circuit_open unknown");
        assertThat(stripe.requests()).hasSize(requests);
        assertThat(shop.get("/actuator/health/liveness").status()).isEqualTo(200);
    }

    /** Makes writes fail past this file size, as on a full disk. It sets the soft limit, which can be raised again. */
    private void limitFileSize(String bytes) throws IOException, InterruptedException {
        Process prlimit = new ProcessBuilder("prlimit", "--pid=" + service.pid(), "--fsize=" + bytes + ":").start();
        assertThat(prlimit.waitFor()).isZero();
    }
}
