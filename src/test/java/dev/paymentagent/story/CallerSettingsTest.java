package dev.paymentagent.story;

import static dev.paymentagent.story.AbstractControlsTest.delete;
import static dev.paymentagent.story.AbstractControlsTest.json;
import static dev.paymentagent.story.AbstractControlsTest.refund;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** What the settings do at start-up, and what survives a restart. */
@ExtendWith(OutputCaptureExtension.class)
class CallerSettingsTest {

    @Test
    void aCallerInTheSettingsTakesPowersAndUsesOnlyTheCurrenciesOfItsOwnLimits(CapturedOutput log) throws IOException {
        String[] powers = {
            "payments.callers.loose.limits.USD.per-payment=200",
            "payments.callers.tight.limits.usd.per-payment=200",
            "payments.callers.loose.currencies=usd,eur",
            "payments.callers.loose.name-payer=true",
            "payments.callers.tight.tools=process_payment",
            "payments.callers.tight.payees=",
            "payments.callers.tight.expires-at=2030-01-01T00:00:00Z"
        };
        try (TestService service = new TestService(TestService.all(
                TestService.caller("loose", "client,operator"), TestService.caller("tight", "client"), powers))) {
            Client loose = service.client().as("loose-key");
            Client tight = service.client().as("tight-key");
            loose.put("/payees/acme", json("{'name': 'Acme', 'account': 'acct_1'}"));

            assertThat(loose.say("Pay Acme 999 EUR").status()).isEqualTo(201);
            assertThat(Stream.of(tight.say("Pay 999 EUR"), tight.say("Pay Acme $5"), refund(tight, tight.pay("5"), "5"))
                            .map(reply -> reply.at("breakers/0/name")))
                    .containsExactly("policy:currency", "retrieval:coverage", "policy:tools");
            assertThat(log.getAll())
                    .contains("The caller tight has no payer and may not name one")
                    .doesNotContain("The caller loose");
        }
    }

    @Test
    void onTheOpenSandboxAKeyNamesItsCallerAndCallersSurviveARestart() throws IOException {
        try (TestService service = new TestService()) {
            service.client().put("/callers/agent", json("{'limits': {'USD': {'per_payment': 20}}}"));
            Response key = service.client().post("/callers/agent/keys", "");

            service.restart("payments.limits.USD.per-day=900000");
            Client agent = service.client().as(key.at("key"));

            assertThat(agent.pay("21").status()).isEqualTo(403);
            assertThat(agent.get("/me").at("limits/USD/per_day")).isEqualTo("50000");
            assertThat(service.client().as("placeholder").get("/me").at("name")).isEqualTo("local");
            delete(service.client(), "/callers/agent/keys/" + key.at("id"));
            assertThat(agent.pay("21").status()).isEqualTo(401);
            assertThatThrownBy(() -> service.restart(TestService.caller("agent", "client")))
                    .rootCause()
                    .hasMessageStartingWith(
                            "payments.callers.agent has the name of a caller that was made through the API.");
        }
    }

    @Test
    void anIssuerWithoutAnAudienceStopsStartUp() {
        assertThatThrownBy(
                        () -> new TestService("spring.security.oauth2.resourceserver.jwt.issuer-uri=http://127.0.0.1:9")
                                .close())
                .rootCause()
                .hasMessageContaining("audiences must be set");
    }
}
