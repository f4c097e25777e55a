package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsAndApprovalTest extends AbstractCallersTest {

    @Test
    void aLimitOrACurrencyWithoutLimitsDenies() {
        assertThat(billing.pay("10000.01").brakes()).containsExactly("policy:per_payment stop");
        assertThat(billing.say("Pay 80 JPY").summary()).isEqualTo("403 policy_denied no");
        assertThat(billing.pay("1000").summary()).isEqualTo("201 succeeded yes");
        assertThat(charges()).isEqualTo(1);
    }

    @Test
    void racingPaymentsNeverPassTheDailyLimit() {
        List<Integer> statuses = Race.of(24, n -> shop.pay("10").status());

        assertThat(statuses).containsOnly(201, 403);
        assertThat(charges()).isEqualTo(10);
        service.clock.advance(Duration.ofDays(1));
        assertThat(shop.pay("10").status()).isEqualTo(201);
    }

    @Test
    void pendingPaymentsCountAndDeclinedOnesDoNot() {
        service.sandbox().switchTo(SandboxMode.DECLINE);
        shop.pay("60");
        service.sandbox().switchTo(SandboxMode.LOSE_REPLY);

        assertThat(shop.pay("60").summary()).isEqualTo("202 pending unknown");
        assertThat(shop.pay("40.01").brakes()).containsExactly("policy:per_day stop");
    }

    @Test
    void anotherCallerApprovesExactlyTheStoredPaymentOnce() {
        addPayee("dana", "Dana Lee", "Dana");
        Response held = billing.key("k1").say("Pay Dana $2,000");
        oncall.put("/payees/dana", "{\"name\":\"Dana Smith\",\"account\":\"acct_dana\"}");
        assertThat(held.summary()).isEqualTo("202 awaiting_approval no");
        assertThat(charges()).isZero();

        List<Integer> statuses = Race.of(
                8, n -> finance.post(approval(held), "{\"reason\":\"Q1 fee\"}").status());

        assertThat(statuses).containsOnlyOnce(201).containsOnly(201, 409);
        Response paid = billing.key("k1").say("Pay Dana $2,000");
        assertThat(paid.at("review/by") + ": " + paid.at("review/reason")).isEqualTo("finance: Q1 fee");
        assertThat(service.sandbox()
                        .entries(Instant.EPOCH, service.clock.instant().plusSeconds(1)))
                .extracting(entry -> entry.money() + " " + entry.destination())
                .containsExactly("2000.00 USD acct_dana");
    }

    @Test
    void nobodyApprovesTheirOwn() {
        Response held = finance.pay("2000");

        assertThat(finance.post(approval(held), "").summary()).isEqualTo("403 forbidden no");
        assertThat(charges()).isZero();
    }

    @Test
    void limitsAreCheckedAgainAtApproval() {
        Response held = shop.pay("70");
        shop.pay("50");

        assertThat(finance.post(approval(held), "").summary()).isEqualTo("403 policy_denied no");
        assertThat(shop.get("/payments/" + held.at("id")).at("status")).isEqualTo("awaiting_approval");
        assertThat(charges()).isEqualTo(1);
    }

    @Test
    void anOpenCircuitLeavesItWaiting() {
        Response held = billing.pay("2000");
        oncall.post("/actuator/circuitbreakers/paymentService", "{\"updateState\":\"FORCE_OPEN\"}");

        Response refused = finance.post(approval(held), "");
        oncall.post("/actuator/circuitbreakers/paymentService", "{\"updateState\":\"CLOSE\"}");

        assertThat(refused.summary()).isEqualTo("503 circuit_open no");
        assertThat(refused.at("final")).isEqualTo("false");
        assertThat(finance.post(approval(held), "").summary()).isEqualTo("201 succeeded yes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rejected", "withdrawn", "expired"})
    void aHeldPaymentThatEndsIsFinalAndFreesItsReference(String ending) {
        String body = "{\"amount\":\"2000\",\"reference\":\"INV-9\"}";
        Response held = billing.key("k1").post("/payments", body);
        assertThat(billing.key("k2").post("/payments", body).at("code")).isEqualTo("duplicate_reference");

        switch (ending) {
            case "rejected" -> finance.post("/payments/" + held.at("id") + "/reject", "");
            case "withdrawn" -> billing.post("/runs/" + held.at("run_id") + "/cancel", "");
            default -> service.pass(Duration.ofHours(24));
        }

        assertThat(billing.get("/payments/" + held.at("id")).at("cause")).isEqualTo(ending);
        assertThat(finance.post(approval(held), "").summary()).isEqualTo("409 wrong_state no");
        assertThat(billing.key("k1").post("/payments", body).summary()).isEqualTo("409 not_paid no");
        assertThat(billing.key("k2").post("/payments", body).at("status")).isEqualTo("awaiting_approval");
        assertThat(charges()).isZero();
    }

    @Test
    void anOverduePaymentCannotBeApprovedEvenBeforeHousekeepingHasRun() {
        Response held = billing.pay("2000");
        service.clock.advance(Duration.ofHours(24));

        assertThat(finance.post(approval(held), "").summary()).isEqualTo("409 wrong_state no");
    }

    private static String approval(Response held) {
        return "/payments/" + held.at("id") + "/approve";
    }
}
