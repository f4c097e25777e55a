package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.provider.stripe.FakeObject;
import dev.paymentagent.provider.stripe.FakeReply;
import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.provider.stripe.Fault;
import dev.paymentagent.testing.Response;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import tools.jackson.databind.JsonNode;

/** Stripe rejects the service's request. The reply says so, an operator is told, and no intent is left open. */
class StripeRejectionsTest extends AbstractStripeTest {

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aRejectedRequestIsNotTheCustomersDecline(CapturedOutput output) {
        boss.put("/payees/gone", "{\"name\":\"Gone\",\"account\":\"acct_missing\"}");
        double before = errorsCounted();

        Response reply = withNewKey().post("/payments", "{\"amount\":\"50\",\"payee\":\"gone\"}");

        assertThat(reply.summary()).isEqualTo("402 declined no");
        assertThat(reply.at("decline_code")).isEqualTo("resource_missing");
        String requestId = reply.at("provider_error/request_id");
        assertThat(requestId).startsWith("req_");
        assertThat(reply.at("detail"))
                .contains("rejected our request", "transfer_data[destination] names something", requestId)
                .doesNotContain("declined");
        JsonNode expected = Json.MAPPER.valueToTree(Map.of(
                "type",
                "invalid_request_error",
                "code",
                "resource_missing",
                "param",
                "transfer_data[destination]",
                "request_id",
                requestId));
        assertThat(List.of(reply, now(reply), shop.get("/runs/" + reply.at("run_id"))))
                .allSatisfy(document ->
                        assertThat(document.json().get("provider_error")).isEqualTo(expected));
        assertThat(output.getAll()).containsPattern("ERROR.*" + idOf(reply) + ".*" + requestId);
        assertThat(errorsCounted()).isEqualTo(before + 1);
    }

    @Test
    void aDeclineIsNoErrorOfOurs() {
        stripe.next(Endpoint.CONFIRM, Fault.decline("insufficient_funds"));
        double before = errorsCounted();

        Response reply = withNewKey().pay("50");

        assertThat(reply.at("detail")).contains("was declined (insufficient_funds)");
        assertThat(reply.json().has("provider_error")).isFalse();
        assertThat(errorsCounted()).isEqualTo(before);
    }

    @Test
    void aRefundOfADisputedChargeSaysWhy() {
        Response charge = withNewKey().pay("50");
        stripe.dispute(charge.at("provider_id"));

        Response reply = refund(withNewKey(), charge, "10");

        assertThat(reply.summary()).isEqualTo("402 declined no");
        assertThat(reply.at("detail")).contains("the charge is disputed");
        assertThat(refunds()).isEmpty();
    }

    @Test
    void aRejectedConfirmIsCancelledAtOnce() {
        stripe.next(Endpoint.CONFIRM, Fault.answer(FakeReply.error(400, "invalid_request_error", null)));

        Response reply = withNewKey().pay("50");

        assertThat(reply.summary()).isEqualTo("402 declined no");
        assertThat(reply.at("provider_error/type")).isEqualTo("invalid_request_error");
        assertThat(intents()).extracting(FakeObject::status).containsExactly("canceled");
    }

    static Stream<Arguments> waysToLeaveAnIntentOpen() {
        return Stream.of(
                Arguments.of(Endpoint.CONFIRM, Fault.invalidRequest(), "declined"),
                Arguments.of(Endpoint.CONFIRM, Fault.unauthorized(), "failed"),
                Arguments.of(Endpoint.CREATE, Fault.commitThenDrop(), "failed"),
                Arguments.of(Endpoint.CREATE, Fault.stored500(true), "failed"));
    }

    @ParameterizedTest
    @MethodSource("waysToLeaveAnIntentOpen")
    void anIntentThatWasLeftOpenIsCancelledLater(Endpoint endpoint, Fault fault, String status) {
        stripe.next(endpoint, fault);
        stripe.next(Endpoint.CANCEL, Fault.unavailable(), Fault.unavailable());

        Response reply = withNewKey().pay("50");
        assertThat(reply.at("charged")).isEqualTo("no");
        assertThat(intents()).extracting(FakeObject::status).containsExactly("requires_confirmation");
        passHours(3);

        assertThat(intents()).extracting(FakeObject::status).containsExactly("canceled");
        assertThat(now(reply).at("status")).isEqualTo(status);
        assertThat(now(reply).at("flagged")).isEqualTo("false");
        int requests = sent().size();
        passHours(2);
        assertThat(sent()).hasSize(requests);
    }

    @Test
    void anIntentThatSomeonePaidBeforeTheCancelIsFollowedAndFlagged() {
        stripe.next(Endpoint.CREATE, Fault.commitThenDrop());
        Response reply = withNewKey().pay("50");

        stripe.succeed(intents().get(0).id());
        passHours(1);

        assertThat(now(reply).summary()).isEqualTo("200 succeeded yes");
        assertThat(now(reply).at("flagged")).isEqualTo("true");
    }

    @Test
    void aHeldDebitKeepsItsTypeAndMandateUntilItIsApproved() {
        Response held = service.client()
                .as("platform-key")
                .key("held")
                .post(
                        "/payments",
                        Json.write(Map.of(
                                "amount",
                                "2000",
                                "currency",
                                "EUR",
                                "customer",
                                "cus_shop",
                                "payment_method",
                                FakeStripe.SEPA_METHOD_NEEDING_MANDATE,
                                "payment_method_type",
                                "sepa_debit",
                                "mandate",
                                "mandate_1")));

        assertThat(boss.post("/payments/" + idOf(held) + "/approve", "").summary())
                .isEqualTo("202 pending unknown");
        assertThat(intents()).extracting(FakeObject::status).containsExactly("processing");
        assertThat(sent()).hasSize(2);
    }

    private double errorsCounted() {
        return service.bean(MeterRegistry.class)
                .counter("payments.provider.errors")
                .count();
    }
}
