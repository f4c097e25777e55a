package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.webhook.OutboxService;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

/** One caller's backlog, or one call that hangs, does not hold up the rest. */
class FairnessTest extends AbstractControlsTest {

    @Test
    void aQuietCallersWorkflowDoesNotWaitBehindABusyOnes() {
        String twoSteps = json("{'steps': [{'id': 'a', 'amount': '1'}, {'id': 'b', 'amount': '2', 'after': ['a']}]}");
        IntStream.range(0, 60).forEach(number -> billing.post("/workflows", twoSteps));
        service.clock.advance(Duration.ofSeconds(1));
        String quiet = support.post("/workflows", twoSteps).at("id");

        IntStream.range(0, 6).forEach(step -> service.runOneStep());

        assertThat(support.get("/workflows/" + quiet).at("status")).isEqualTo("succeeded");
        assertThat(service.sandbox().status().charges()).isGreaterThan(2);
    }

    @Test
    void anOperatorSeesTheOutboxAndSendsAbandonedEventsAgain() {
        billing.pay("5");
        service.bean(JdbcClient.class)
                .sql("update outbox set tries = 11, next_try_at = null")
                .update();
        service.clock.advance(Duration.ofMinutes(5));
        billing.pay("6");
        service.bean(OutboxService.class).runOnce();
        assertThat(Stream.of("channel", "waiting", "abandoned", "oldest_at")
                        .map(field -> oncall.get("/outbox").at("data/0/" + field)))
                .containsExactly("webhook", "1", "1", service.clock.instant().toString());
        assertThat(service.bean(MeterRegistry.class)
                        .get("payments.outbox.abandoned")
                        .tag("channel", "webhook")
                        .gauge()
                        .value())
                .isOne();
        assertThat(billing.post("/outbox/resend", "").status()).isEqualTo(403);

        assertThat(oncall.post("/outbox/resend", "").at("data/0/waiting")).isEqualTo("2");

        assertThat(each(oncall.get("/audit?subject_id=webhook"), "action")).containsExactly("resent");
    }
}
