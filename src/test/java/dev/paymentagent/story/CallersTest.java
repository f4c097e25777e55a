package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.payment.Sha256;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CallersTest extends AbstractCallersTest {

    @Test
    void aClientSeesOnlyItsOwnAndStaffSeeAll() {
        Response paid = billing.pay("5");

        for (String path : List.of("/payments/" + paid.at("id"), "/runs/" + paid.at("run_id"))) {
            assertThat(Stream.of(billing, shop, finance, oncall)
                            .map(client -> client.get(path).status()))
                    .containsExactly(200, 404, 200, 200);
        }
        for (String path : List.of("/payments", "/runs")) {
            assertThat(Stream.of(billing, shop, oncall)
                            .map(client -> client.get(path).json().path("data").size()))
                    .containsExactly(1, 0, 1);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "POST, /payments, oncall",
        "POST, /payments/preview, oncall",
        "POST, /payments/x/refunds, oncall",
        "POST, /payments/x/approve, billing",
        "POST, /payments/x/reject, billing",
        "POST, /payments/x/resolve, finance",
        "POST, /runs/x/resume, billing",
        "GET, /runs/x/packet, finance",
        "POST, /runs/x/replay, billing",
        "PUT, /payees/x, billing",
        "DELETE, /payees/x, finance",
        "PUT, /tools/ask_user, billing",
        "PUT, /sandbox, billing",
        "POST, /actuator/circuitbreakers/paymentService, finance",
        "POST, /workflows, oncall",
        "POST, /mcp, oncall"
    })
    void aRouteTakesItsRole(String method, String path, String lacksRole) {
        assertThat(service.client()
                        .as(lacksRole + "-key")
                        .send(method, path, new byte[0])
                        .at("code"))
                .isEqualTo("forbidden");
        assertThat(service.client().as("wrong").send(method, path, new byte[0]).at("code"))
                .isEqualTo("unauthenticated");
    }

    @Test
    void anErrorAboutAPaidPaymentNeverCallsItUnpaid() {
        String path = "/payments/" + billing.pay("5").at("id");

        assertThat(service.client().as("old-key").get(path).summary()).isEqualTo("401 unauthenticated unknown");
        assertThat(billing.post(path + "/approve", "").summary()).isEqualTo("403 forbidden unknown");
        assertThat(oncall.post(path + "/resolve", "{}").summary()).isEqualTo("400 invalid_request unknown");
    }

    @Test
    void onlyHealthIsOpenAndItShowsNoDetails() {
        Client stranger = service.client();

        assertThat(stranger.get("/actuator/health").json().has("components")).isFalse();
        assertThat(billing.get("/actuator/health").json().has("components")).isTrue();
        for (String path : List.of(
                "/actuator/circuitbreakers", "/actuator/circuitbreakerevents", "/actuator/prometheus", "/circuits")) {
            assertThat(List.of(stranger.get(path).status(), billing.get(path).status()))
                    .containsExactly(401, 200);
        }
    }

    @Test
    void bothKeysWorkDuringARotationAndAreOneCaller() {
        String id = shop.key("k1").pay("5").at("id");

        assertThat(service.client().as("shop-next-key").key("k1").pay("5").at("id"))
                .isEqualTo(id);
        assertThat(service.client().as(Sha256.of("shop-key")).pay("5").status()).isEqualTo(401);
    }

    @Test
    void oneCallerIsStoppedAndTheOthersCarryOn() {
        Response held = shop.pay("61");

        Response off = oncall.put("/tools/process_payment", "{\"enabled\":false,\"caller\":\"shop\"}");
        oncall.put("/tools/process_payment", "{\"enabled\":true}");

        assertThat(off.at("disabled_for/0")).isEqualTo("shop");
        assertThat(shop.say("Pay $5").summary()).isEqualTo("403 policy_denied no");
        assertThat(finance.post("/payments/" + held.at("id") + "/approve", "").at("code"))
                .isEqualTo("policy_denied");
        assertThat(billing.pay("5").summary()).isEqualTo("201 succeeded yes");
        assertThat(charges()).isEqualTo(1);

        oncall.put("/tools/process_payment", "{\"enabled\":true,\"caller\":\"shop\"}");
        assertThat(shop.pay("5").summary()).isEqualTo("201 succeeded yes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"shpo\"", "\"\"", "7"})
    void aSwitchForNoKnownCallerIsRefusedAndStopsNobody(String caller) {
        Response reply = oncall.put("/tools/process_payment", "{\"enabled\":false,\"caller\":" + caller + "}");

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.at("detail")).startsWith("caller");
        assertThat(shop.pay("5").summary()).isEqualTo("201 succeeded yes");
    }

    @Test
    void aBoundCallerCannotChargeAnotherPayer() {
        String body = "{\"amount\":5,\"customer\":\"cus_other\",\"payment_method\":\"pm_other\"}";

        assertThat(shop.post("/payments", body).summary()).isEqualTo("403 forbidden no");
        assertThat(shop.pay("5").at("customer")).isEqualTo("cus_shop");
        assertThat(billing.post("/payments", body).at("customer")).isEqualTo("cus_other");
    }

    @Test
    void pagesAreNewestFirstAndMissNothing() {
        List<String> made =
                IntStream.range(0, 5).mapToObj(n -> billing.pay("1").at("id")).collect(Collectors.toList());
        Collections.reverse(made);

        Response first = billing.get("/payments?limit=3&status=SUCCEEDED");
        billing.pay("1");
        Response second = billing.get("/payments?limit=3&cursor=" + first.at("next_cursor"));

        assertThat(first.json().findValuesAsString("id")).isEqualTo(made.subList(0, 3));
        assertThat(second.json().findValuesAsString("id")).isEqualTo(made.subList(3, 5));
        assertThat(second.at("next_cursor")).isNull();
    }
}
