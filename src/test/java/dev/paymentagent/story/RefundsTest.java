package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import java.util.List;
import org.junit.jupiter.api.Test;

class RefundsTest extends AbstractCallersTest {

    @Test
    void partialRefundsThenTheRest() {
        String id = billing.pay("100").at("id");

        Response part = billing.key("r1").post(refunds(id), "{\"amount\":\"40\"}");
        Response repeat = billing.key("r1").post(refunds(id), "{\"amount\":40.00}");
        Response tooMuch = billing.post(refunds(id), "{\"amount\":\"60.01\"}");
        Response rest = billing.post(refunds(id), "");

        assertThat(part.summary()).isEqualTo("201 succeeded yes");
        assertThat(repeat.at("id")).isEqualTo(part.at("id"));
        assertThat(tooMuch.brakes()).containsExactly("policy:refundable stop");
        assertThat(rest.at("amount") + " " + rest.at("refund_of")).isEqualTo("60.00 " + id);
        assertThat(billing.post(refunds(id), "").summary()).isEqualTo("403 policy_denied no");
        assertThat(service.sandbox().status().refunds()).isEqualTo(2);
    }

    @Test
    void racingRefundsAreStoppedByUsAndNotByTheProvider() {
        String id = billing.pay("100").at("id");

        List<Integer> statuses = Race.of(
                12, n -> billing.post(refunds(id), "{\"amount\":\"30\"}").status());

        assertThat(statuses).containsOnly(201, 403);
        assertThat(service.sandbox().status().refunds()).isEqualTo(3);
        assertThat(billing.get("/payments/" + id).at("refunded")).isEqualTo("90.00");
    }

    @Test
    void anInstructionNamesThePaymentOrFindsExactlyOne() {
        addPayee("dana", "Dana Lee", "Dana");
        String toDana = billing.say("Pay Dana $30").at("id");
        String other = billing.pay("100").at("id");

        assertThat(billing.say("Refund $10").brakes()).containsExactly("retrieval:coverage escalate");
        assertThat(billing.say("Refund the payment to Dana").at("refund_of")).isEqualTo(toDana);
        assertThat(billing.say("Refund $20 of " + other).at("amount")).isEqualTo("20.00");
        assertThat(billing.say("Refund €20 of " + other).summary()).isEqualTo("422 needs_clarification no");
        assertThat(charges()).isEqualTo(2);
        assertThat(service.sandbox().status().refunds()).isEqualTo(2);
    }

    @Test
    void onlyTheCallersOwnSucceededChargeCanBeRefunded() {
        String paid = billing.pay("10").at("id");
        String held = billing.pay("2000").at("id");

        assertThat(shop.post(refunds(paid), "").status()).isEqualTo(404);
        assertThat(shop.say("Refund " + paid).at("code")).isEqualTo("needs_clarification");
        assertThat(billing.post(refunds(held), "{\"amount\":1}").at("code")).isEqualTo("policy_denied");
        assertThat(service.sandbox().status().refunds()).isZero();
    }

    private static String refunds(String id) {
        return "/payments/" + id + "/refunds";
    }
}
