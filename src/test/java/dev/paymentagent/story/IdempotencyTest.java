package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.Samples;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IdempotencyTest extends AbstractCallersTest {

    @Test
    void aRepeatIsComparedAfterParsingAndAnsweredFromTheLedger() {
        Response first = billing.key("k1").post("/payments", "{\"amount\":\"50.00\",\"currency\":\"USD\"}");
        service.bean(CircuitRegistry.class).named("paymentService").forceOpen(Samples.OPERATOR);

        Response repeat = billing.key("\"k1\"").post("/payments", "{\"amount\":50}");

        assertThat(repeat.summary()).isEqualTo("201 succeeded yes");
        assertThat(repeat.at("id")).isEqualTo(first.at("id"));
        assertThat(repeat.header("Idempotent-Replayed")).isEqualTo("true");
        assertThat(first.header("Idempotent-Replayed")).isNull();
        assertThat(service.sandbox().status().calls()).isEqualTo(1);
    }

    @Test
    void aKeyUsedForAnotherRequestNamesTheEarlierPayment() {
        Response first = billing.key("k1").pay("50");

        Response other = billing.key("k1").pay("51");

        assertThat(other.summary()).isEqualTo("422 idempotency_key_reused yes");
        assertThat(other.at("payment_id")).isEqualTo(first.at("id"));
        assertThat(charges()).isEqualTo(1);
    }

    @Test
    void otherKeysOtherCallersAndNoKeyAreOtherPayments() {
        Stream.of(billing.key("k1"), billing.key("k2"), shop.key("k1"), billing, billing)
                .forEach(client -> client.say("Pay $5"));

        assertThat(charges()).isEqualTo(5);
    }

    @Test
    void racingCopiesMakeOneChargeAndNoneIsToldNo() {
        String body = "{\"amount\":\"60\",\"reference\":\"INV-1\"}";

        List<String> replies =
                Race.of(32, copy -> shop.key("k1").post("/payments", body).summary());

        assertThat(replies).isSubsetOf("201 succeeded yes", "409 in_progress unknown");
        assertThat(charges()).isEqualTo(1);
    }

    @Test
    void afterACleanFailureTheKeyIsTriedAfresh() {
        service.sandbox().switchTo(SandboxMode.DOWN);
        Response failed = billing.key("k1").pay("50");
        service.sandbox().switchTo(SandboxMode.UP);

        Response retried = billing.key("k1").pay("50");

        assertThat(failed.summary()).isEqualTo("502 provider_unavailable no");
        assertThat(retried.summary()).isEqualTo("201 succeeded yes");
        assertThat(billing.get("/payments/" + failed.at("payment_id")).at("status"))
                .isEqualTo("failed");
    }

    @Test
    void aDeclineIsRepeatedAsADecline() {
        service.sandbox().switchTo(SandboxMode.DECLINE);
        billing.key("k1").pay("50");
        service.sandbox().switchTo(SandboxMode.UP);

        Response repeat = billing.key("k1").pay("50");

        assertThat(repeat.summary()).isEqualTo("402 declined no");
        assertThat(repeat.at("decline_code")).isEqualTo("card_declined");
        assertThat(charges()).isZero();
    }

    @Test
    void aLostReplyIsPendingHoldsItsReferenceAndSettles() {
        String body = "{\"amount\":\"50\",\"reference\":\"INV-7\"}";
        service.sandbox().switchTo(SandboxMode.LOSE_REPLY);

        Response pending = billing.key("k1").post("/payments", body);
        Response again = billing.key("k2").post("/payments", body);
        service.pass(Duration.ofSeconds(5));

        assertThat(pending.summary()).isEqualTo("202 pending unknown");
        assertThat(pending.at("final")).isEqualTo("false");
        assertThat(again.summary()).isEqualTo("409 duplicate_reference no");
        assertThat(again.at("payment_id")).isEqualTo(pending.at("id"));
        assertThat(billing.get("/payments?reference=INV-7").at("data/0/status")).isEqualTo("succeeded");
        assertThat(charges()).isEqualTo(1);
    }

    @Test
    void racingKeysPayAReferenceOnce() {
        Race.of(16, n -> billing.key("k" + n).post("/payments", "{\"amount\":\"5\",\"reference\":\"INV-7\"}"));

        assertThat(charges()).isEqualTo(1);
    }

    @Test
    void aRequestTurnedAwayIsNotCalledUnpaidIfItsKeyMayHavePaid() {
        billing.key("k1").pay("50");

        assertThat(service.client().key("k1").pay("50").summary()).isEqualTo("401 unauthenticated unknown");
        assertThat(billing.key("k1").post("/payments", "{").summary()).isEqualTo("400 invalid_request unknown");
        assertThat(billing.key("k1").pay("-50").summary()).isEqualTo("400 invalid_request unknown");
        assertThat(billing.key("unused").pay("-50").summary()).isEqualTo("400 invalid_request no");
        assertThat(service.client().pay("50").summary()).isEqualTo("401 unauthenticated no");
    }

    @Test
    void keysPaymentsEventsAndSwitchesSurviveARestart() throws IOException {
        try (TestService own = new TestService(settings("spring.datasource.url=" + newDatabaseUrl()))) {
            service = own;
            connect();
            Response paid = billing.key("k1").say("Pay $50");
            oncall.put("/tools/process_payment", "{\"enabled\":false}");

            service.restart();
            Client after = service.client().as("billing-key");

            assertThat(after.key("k1").say("Pay $50").at("id")).isEqualTo(paid.at("id"));
            assertThat(after.get("/runs/" + paid.at("run_id")).json().findValuesAsString("type"))
                    .containsSubsequence(
                            "task", "reading", "policy_check", "decision", "provider_call", "state_change");
            assertThat(after.pay("5").brakes()).containsExactly("policy:tool_disabled stop");
            assertThat(charges()).isEqualTo(1);
        }
    }

    /** An empty URL gives a SQLite file in the service's data folder. */
    String newDatabaseUrl() {
        return "";
    }
}
