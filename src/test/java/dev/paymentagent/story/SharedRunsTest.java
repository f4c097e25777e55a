package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.test.context.TestPropertySource;

/** A caller that loops stores a bounded number of runs, and every request is still counted. */
@TestPropertySource(properties = "payments.max-records-per-hour=3")
class SharedRunsTest extends AbstractControlsTest {

    @BeforeEach
    void startAFreshHour() {
        service.clock.advance(Duration.ofHours(1));
    }

    @Test
    void refusalsPastTheAllowanceShareOneRunThatCountsThem() {
        List<Response> refused = Race.of(20, racer -> billing.key("k" + racer).pay("20000"));

        assertThat(refused).allSatisfy(reply -> {
            assertThat(reply.summary()).isEqualTo("403 policy_denied no");
            assertThat(billing.get("/runs/" + reply.at("run_id")).at("outcome")).isEqualTo("policy_denied");
        });
        assertThat(each(billing.get("/runs"), "requests")).containsExactlyInAnyOrder("", "", "", "17");
        assertThat(billing.get("/runs/patterns").at("data/0/count")).isEqualTo("20");
        assertThat(support.get("/runs/" + support.pay("20000").at("run_id")).at("goal"))
                .isEqualTo("Pay 20000.00 USD");
        assertThat(billing.key("k19").pay("5").status()).isEqualTo(201);
    }

    @Test
    void aPreviewPastTheAllowanceCannotBeConfirmedUntilTheNextHour() {
        IntStream.range(0, 4).forEach(number -> billing.preview("Pay $999"));
        Response counted = billing.preview("Pay $7");

        assertThat(counted.at("order/amount")).isEqualTo("7.00");
        assertThat(billing.choose(counted, 0).at("detail")).contains("was only counted");
        assertThat(service.sandbox().status().calls()).isZero();
        service.clock.advance(Duration.ofHours(1));
        assertThat(billing.choose(billing.preview("Pay $7"), 0).status()).isEqualTo(201);
    }

    @Test
    void aCallerThatPaysWhatItPreviewsNeverRunsOut() {
        IntStream.range(0, 10).forEach(number -> billing.pay("20000"));

        IntStream.range(0, 10).forEach(number -> billing.choose(billing.preview("Pay $7"), 0));

        assertThat(service.sandbox().status().charges()).isEqualTo(10);
    }
}
