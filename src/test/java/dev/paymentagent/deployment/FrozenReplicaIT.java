package dev.paymentagent.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.WINDOWS;

import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.provider.stripe.Fault;
import dev.paymentagent.provider.stripe.Hold;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.JarProcess;
import dev.paymentagent.testing.Response;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;

@DisabledOnOs(WINDOWS)
@Tag("load")
class FrozenReplicaIT {

    @Test
    void aReplicaThatWakesDoesNotOpenTheCircuitOnItsOwnTimeouts() throws Exception {
        try (FakeStripe stripe = new FakeStripe(Clock.systemUTC());
                JarProcess replica = JarProcess.start(JarSettings.onStripe(stripe, "payments.provider-timeout=4s"))) {
            Client shop = JarSettings.shop(replica);
            shop.key("warm").pay("1");
            List<Hold> holds = Stream.generate(Hold::afterCommit).limit(3).toList();
            stripe.next(Endpoint.CONFIRM, holds.toArray(Fault[]::new));
            List<CompletableFuture<Response>> replies = IntStream.range(0, 3)
                    .mapToObj(index ->
                            JarSettings.inBackground(() -> shop.key("k" + index).pay("1")))
                    .toList();
            holds.forEach(Hold::awaitArrival);

            signal(replica, "STOP");
            TimeUnit.SECONDS.sleep(5);
            signal(replica, "CONT");

            assertThat(replies).extracting(reply -> reply.join().summary()).containsOnly("202 pending unknown");
            assertThat(shop.get("/circuits").at("overall_status")).isEqualTo("ALL_CLOSED");
            holds.forEach(Hold::release);
            assertThat(shop.key("next").pay("1").summary()).isEqualTo("201 succeeded yes");
            assertThat(stripe.charges()).hasSize(5);
        }
    }

    private static void signal(JarProcess replica, String name) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + replica.pid())
                        .start()
                        .waitFor())
                .isZero();
    }
}
