package dev.paymentagent.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.paymentagent.json.Json;
import dev.paymentagent.provider.stripe.FakeObject;
import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.provider.stripe.Fault;
import dev.paymentagent.testing.JarProcess;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A thousand payments wait through an outage and a kill -9, and go to a provider that takes 25 requests a second. */
class OutageBacklogIT {

    private static final int PAYMENTS = 1000;

    @Test
    void eachIsPaidOnceAndTheCircuitDoesNotReopen() {
        try (FakeStripe stripe = new FakeStripe(Clock.systemUTC());
                JarProcess jar = JarProcess.start(JarSettings.onStripe(
                        stripe, TestService.all(JarSettings.payer("other", 9_000_000), new String[] {
                            "payments.provider-timeout=4s",
                            "resilience4j.circuitbreaker.instances.paymentService.wait-duration-in-open-state=5s",
                            "payments.schedule.per-second=12"
                        })))) {
            stripe.always(Fault.unavailable());
            List<String> replies = IntStream.range(0, PAYMENTS)
                    .mapToObj(n -> order(jar, n).summary())
                    .toList();
            assertThat(replies).containsOnly("202 scheduled no");
            jar.kill();
            jar.relaunch().awaitReady();
            assertThat(circuitState(jar)).isNotEqualTo("CLOSED");

            stripe.always(Fault.limitPerSecond(25));
            await().atMost(JarSettings.TIMEOUT).until(() -> stripe.charges().size() >= 100);
            jar.kill();
            jar.relaunch().awaitReady();
            await().atMost(Duration.ofMinutes(5))
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> {
                        assertThat(circuitState(jar)).isEqualTo("CLOSED");
                        return Stream.of("shop-key", "other-key")
                                .allMatch(key -> jar.client()
                                        .as(key)
                                        .get("/reports/totals")
                                        .at("data/0/count")
                                        .equals(key.startsWith("shop") ? "900" : "100"));
                    });

            assertThat(stripe.charges())
                    .extracting(FakeObject::amount)
                    .containsExactlyInAnyOrderElementsOf(
                            LongStream.range(100, 100 + PAYMENTS).boxed().toList());
        }
    }

    /** Each payment has its own amount. The smaller caller orders last. */
    private static Response order(JarProcess jar, int n) {
        return jar.client()
                .as(n < 900 ? "shop-key" : "other-key")
                .key("key-" + n)
                .post("/payments", Json.write(Map.of("amount", BigDecimal.valueOf(100 + n, 2), "wait_up_to", "PT1H")));
    }

    private static String circuitState(JarProcess jar) {
        return JarSettings.shop(jar).get("/circuits").at("breakers/0/state");
    }
}
