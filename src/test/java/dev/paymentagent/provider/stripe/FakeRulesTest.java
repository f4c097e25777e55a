package dev.paymentagent.provider.stripe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.FakeClock;
import dev.paymentagent.testing.Response;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The fake against what Stripe is known to have answered, with requests that do not come from our own client. */
class FakeRulesTest {

    private static final String CARD = "amount=500&currency=usd&customer=cus_1&payment_method=pm_1";

    @AutoClose
    private final FakeStripe stripe = new FakeStripe(new FakeClock());

    private final Client client = new Client(stripe.url()).as(FakeStripe.API_KEY);

    @Test
    void errorOnRequiresActionCannotGoWithAutomaticPaymentMethods() {
        String id = create(
                CARD + "&automatic_payment_methods[enabled]=true&automatic_payment_methods[allow_redirects]=never");

        assertThat(errorOf(confirm(id, "off_session=true&error_on_requires_action=true")))
                .isEqualTo("400 null null");
        assertThat(confirm(id, "off_session=true").at("status")).isEqualTo("succeeded");
    }

    @ParameterizedTest
    @CsvSource({
        "transfer_data[destination]=acct_missing, 400 resource_missing transfer_data[destination]",
        "payment_method=pm_missing, 400 resource_missing payment_method",
        "payment_method=pm_detached, 400 null null",
        "amount=0, 400 parameter_invalid_integer amount",
        "amount=100000000, 400 amount_too_large null",
        "off_session=true, 400 parameter_unknown off_session"
    })
    void aBadCreateIsRefused(String change, String error) {
        assertThat(errorOf(client.post("/v1/payment_intents", CARD + "&" + change)))
                .isEqualTo(error);
        assertThat(stripe.intents()).isEmpty();
    }

    @Test
    void aBadRefundOrCancelIsRefused() {
        String id = create(CARD + "&payment_method_types[0]=card");
        confirm(id, "");

        Response cancel = client.post("/v1/payment_intents/" + id + "/cancel", "");
        assertThat(errorOf(cancel)).isEqualTo("400 payment_intent_unexpected_state null");
        assertThat(cancel.at("error/payment_intent/status")).isEqualTo("succeeded");
        assertThat(errorOf(client.get("/v1/payment_intents/pi_other"))).isEqualTo("404 resource_missing intent");
        assertThat(errorOf(refund(id, 501))).isEqualTo("400 null amount");
        assertThat(errorOf(refund(id, -1))).isEqualTo("400 parameter_invalid_integer amount");
        assertThat(refund(id, 500).at("status")).isEqualTo("succeeded");
        assertThat(errorOf(refund(id, 1))).isEqualTo("400 charge_already_refunded null");
    }

    private String create(String form) {
        return client.post("/v1/payment_intents", form).at("id");
    }

    private Response confirm(String id, String form) {
        return client.post("/v1/payment_intents/" + id + "/confirm", form);
    }

    private Response refund(String id, long amount) {
        return client.post("/v1/refunds", "payment_intent=" + id + "&amount=" + amount);
    }

    private static String errorOf(Response reply) {
        assertThat(reply.at("error/type")).isEqualTo("invalid_request_error");
        return reply.status() + " " + reply.at("error/code") + " " + reply.at("error/param");
    }
}
