package dev.paymentagent.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.provider.stripe.Fault;
import dev.paymentagent.testing.JarProcess;
import java.time.Clock;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Many pending payments settle through a provider that takes 100 requests a second, while two look-ups hang. */
@Tag("load")
class PendingBacklogIT {
    private static final int PAYMENTS = Integer.getInteger("backlog.payments", 300);

    @Test
    void allSettleAndNoneIsChargedAgain() {
        try (FakeStripe stripe = new FakeStripe(Clock.systemUTC());
                JarProcess jar = JarProcess.start(JarSettings.onStripe(stripe, "payments.workers.enabled=false"))) {
            stripe.always(Fault.processing(), Endpoint.CONFIRM);
            assertThat(IntStream.range(0, PAYMENTS)
                            .parallel()
                            .mapToObj(n -> LoadGenerator.pay(JarSettings.shop(jar), 100 + n)
                                    .summary())
                            .toList())
                    .containsOnly("202 pending unknown");
            jar.stop();
            stripe.intents().forEach(intent -> stripe.succeed(intent.id()));
            stripe.delayEachCall(Duration.ofMillis(200));
            stripe.always(Fault.limitPerSecond(100), Endpoint.GET_INTENT);
            stripe.next(Endpoint.GET_INTENT, Fault.commitThenTrickle(), Fault.commitThenTrickle());

            jar.relaunch("payments.workers.enabled=true").awaitReady();

            long started = System.nanoTime();
            await().atMost(Duration.ofMinutes(10))
                    .pollInterval(Duration.ofMillis(500))
                    .until(() -> JarSettings.shop(jar)
                                    .get("/payments?status=pending&limit=3")
                                    .json()
                                    .path("data")
                                    .size()
                            <= 2);
            System.out.printf(
                    "All but two of %d payments settled in %.0f s%n", PAYMENTS, (System.nanoTime() - started) / 1e9);
            assertThat(Integer.parseInt(
                            JarSettings.shop(jar).get("/reports/totals").at("data/0/count")))
                    .isBetween(PAYMENTS - 2, PAYMENTS);
            assertThat(stripe.charges()).hasSize(PAYMENTS);
        }
    }
}
