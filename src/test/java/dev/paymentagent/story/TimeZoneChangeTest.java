package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.TestService;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class TimeZoneChangeTest {

    @Test
    void aNewZoneDoesNotStartTheDailyLimitAgainAndTheSchedulingZoneStillReadsDays() throws IOException {
        try (TestService service = new TestService("payments.limits.USD.per-day=100")) {
            assertThat(service.client().pay("60").status()).isEqualTo(201);

            service.restart("payments.time-zone=Europe/Berlin", "payments.schedule.time-zone=Pacific/Honolulu");

            assertThat(service.client().pay("41").at("code")).isEqualTo("policy_denied");
            assertThat(service.client().preview("Pay $5 on Monday").at("choices/0/order/pay_at"))
                    .isEqualTo("2026-03-02T19:00:00Z");
            assertThat(service.client().pay("40").status()).isEqualTo(201);
            assertThat(service.client().get("/me").at("time_zone")).isEqualTo("Europe/Berlin");
        }
    }
}
