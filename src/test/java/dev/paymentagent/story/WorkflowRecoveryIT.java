package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.provider.stripe.FakeObject;
import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.provider.stripe.Fault;
import dev.paymentagent.provider.stripe.Hold;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.JarProcess;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The packaged jar is killed with -9 in the middle of a workflow, and later loses its database. */
class WorkflowRecoveryIT {

    private static final String CHAIN = """
            {"steps": [{"id": "a", "amount": "1"}, {"id": "b", "amount": "2", "after": ["a"]},
                       {"id": "c", "amount": "3", "after": ["b"]}, {"id": "d", "amount": "4", "after": ["c"]}]}""";

    @AutoClose
    private final FakeStripe stripe = new FakeStripe(Clock.systemUTC());

    @Test
    void everyStepIsPaidExactlyOnce() {
        Hold chargedButUnanswered = Hold.afterCommit();
        Hold confirmInTransit = Hold.inTransit();
        Hold createdButUnanswered = Hold.afterCommit();
        stripe.next(Endpoint.CONFIRM, chargedButUnanswered, confirmInTransit);
        // Step b is created twice, so the fourth request is for step c.
        stripe.next(Endpoint.CREATE, Fault.none(), Fault.none(), Fault.none(), createdButUnanswered);
        List<Hold> moments = List.of(chargedButUnanswered, confirmInTransit, createdButUnanswered);
        String[] soon = {"payments.provider-timeout=6s", "payments.reconciler.first-delay=200ms"};

        try (JarProcess jar = JarProcess.start(TestService.all(StripeFixture.settings(stripe), soon))) {
            Client shop = jar.client().as("shop-key");
            String id = shop.key("order").post("/workflows", CHAIN).at("id");
            for (Hold moment : moments) {
                moment.awaitArrival();
                jar.kill();
                jar.relaunch();
            }
            jar.awaitReady();
            assertThat(ended(shop, id).summary()).isEqualTo("200 succeeded yes");
            moments.forEach(Hold::release);
            assertThat(stripe.charges()).extracting(FakeObject::amount).containsExactly(100L, 200L, 300L, 400L);

            jar.stop();
            Path empty = jar.folder().resolve("restored");
            assertThat(StripeFixture.reconcile(stripe, empty, "--import").exitCode())
                    .isZero();
            jar.relaunch("payments.data-dir=" + empty).awaitReady();
            String sentAgain = shop.key("order").post("/workflows", CHAIN).at("id");

            assertThat(sentAgain).isNotEqualTo(id);
            assertThat(ended(shop, sentAgain).summary()).isEqualTo("200 succeeded yes");
            assertThat(stripe.charges()).hasSize(4);
        }
    }

    private static Response ended(Client shop, String id) {
        return await().atMost(Duration.ofMinutes(2))
                .until(
                        () -> shop.get("/workflows/" + id),
                        workflow -> workflow.at("final").equals("true"));
    }
}
