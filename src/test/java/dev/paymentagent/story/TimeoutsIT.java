package dev.paymentagent.story;

import static dev.paymentagent.provider.stripe.Endpoint.CANCEL;
import static dev.paymentagent.provider.stripe.Endpoint.CONFIRM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.provider.stripe.FakeObject;
import dev.paymentagent.provider.stripe.Fault;
import dev.paymentagent.provider.stripe.Hold;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.util.function.ThrowingFunction;

/**
 * Each test waits for a real timeout of Stripe's client or of the database, which the fake clock cannot shorten. A test
 * that meets a rate limit dirties the context, because the client then slows its requests for some seconds.
 */
@Tag("load")
class TimeoutsIT extends AbstractStripeTest {

    private static final Duration FIRST_DELAY = Duration.ofSeconds(5);

    @Test
    @DirtiesContext
    void aConfirmThatIsStillRunningStaysUnknownThroughEveryRefusalUntilItCommits() {
        Hold running = Hold.whileRunning();
        Response first = heldAt(CONFIRM, running, () -> shop.key("k").pay("50")).join();

        for (Fault refusal :
                List.of(Fault.conflict(), Fault.lockTimeout(), Fault.rateLimited(), Fault.unauthorized())) {
            stripe.always(refusal, CANCEL);
            passHours(1);
            assertThat(shop.key("k").pay("50").summary()).isEqualTo("202 pending unknown");
        }
        running.release();
        passHours(1);

        assertThat(changesOf(first)).containsExactly("succeeded");
        assertThat(sent(CANCEL)).hasSizeGreaterThan(4);
        assertThat(sent(CONFIRM)).hasSize(1);
        assertThat(charged()).containsExactly(5000L);
    }

    @Test
    void aTrialThatHangsReopensTheCircuitAndItsLateConfirmBouncesOffTheCancellation() {
        openTheCircuit();
        clock.advance(Duration.ofSeconds(60));
        Hold inTransit = Hold.inTransit();
        Response trial =
                heldAt(CONFIRM, inTransit, () -> shop.key("k").pay("50")).join();
        assertThat(trial.summary()).isEqualTo("202 pending unknown");
        assertThat(circuitState()).isEqualTo("OPEN");

        service.pass(Duration.ofSeconds(60));
        inTransit.release();

        assertThat(shop.key("k").pay("50").summary()).isEqualTo("409 not_paid no");
        assertThat(intents()).extracting(FakeObject::status).containsExactly("canceled");
    }

    @Test
    void aLateConfirmThatBeatsTheCancellationIsASuccess() {
        Hold inTransit = Hold.inTransit();
        Response first =
                heldAt(CONFIRM, inTransit, () -> withNewKey().pay("50")).join();
        stripe.next(CANCEL, call -> {
            inTransit.release();
            return call.commit();
        });

        service.pass(FIRST_DELAY);

        assertThat(changesOf(first)).containsExactly("succeeded");
        assertThat(charged()).containsExactly(5000L);
    }

    @Test
    @DirtiesContext
    void aRateLimitThatOutlastsTheDeadlineFailsCleanlyAndOpensNothing() {
        stripe.always(Fault.rateLimited(), Endpoint.CONFIRM);

        List<Response> replies = Race.of(3, index -> withNewKey().pay("5"));

        assertThat(replies).extracting(Response::summary).containsOnly("502 provider_unavailable no");
        assertThat(replies).extracting(reply -> reply.at("payment/cause")).containsOnly("rate_limited");
        assertThat(circuit().path("failure_count").asInt()).isZero();
        passHours(1);
        assertThat(intents()).extracting(FakeObject::status).containsOnly("canceled");
    }

    @Test
    void aSlowCommitOfOursDoesNotUseUpTheProvidersTime() {
        stripe.next(Endpoint.CREATE, call -> {
            CountDownLatch writing = new CountDownLatch(1);
            new Thread(() -> service.bean(Transactions.class).run(() -> {
                        writing.countDown();
                        // Longer than this set-up allows for a whole attempt.
                        new CompletableFuture<>()
                                .completeOnTimeout(true, 3200, TimeUnit.MILLISECONDS)
                                .join();
                    }))
                    .start();
            Race.await(writing);
            return call.commit();
        });

        assertThat(withNewKey().pay("5").summary()).isEqualTo("201 succeeded yes");
        assertThat(charged()).containsExactly(500L);
    }

    @Test
    void aDatabaseThatTakesNoWritesShowsInHealthAndLeavesNoKeyClaimed() throws Exception {
        try (Connection other = DriverManager.getConnection(
                        "jdbc:sqlite:" + service.folder().resolve("payments.db"));
                Statement lock = other.createStatement()) {
            model.answerWith(ThrowingFunction.of(request -> {
                lock.execute("begin immediate");
                return Reply.pay("5", "USD");
            }));

            Response failed = shop.key("k").say("Pay $5");
            assertThat(failed.at("code") + " " + failed.at("retryable")).isEqualTo("storage_unavailable true");
            assertThat(service.client().get("/actuator/health").at("status")).isEqualTo("DOWN");
            assertThat(service.client().get("/actuator/health/liveness").status())
                    .isEqualTo(200);
        }
        model.then(Reply.pay("5", "USD"));

        assertThat(shop.key("k").say("Pay $5").summary()).isEqualTo("201 succeeded yes");
        assertThat(charged()).containsExactly(500L);
        await().until(() -> service.client().get("/actuator/health").status() == 200);
    }
}
