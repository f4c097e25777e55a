package dev.paymentagent.story;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.provider.stripe.Fault;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Finding and refunding the charges of a company's own checkout. */
class CheckoutChargesTest extends AbstractShopTest {

    @Test
    void aChargeIsFoundByAddressCustomerOrOrder() {
        String paid = sell(jane, 4900, order, "description", "Lamp\u0000\n4242 4242 4242 4242");
        stripe.refundInDashboard(paid, 900);
        sell(sam, 100, order + "-B");

        for (String query : List.of(
                "email=" + addressOf(jane).toUpperCase(Locale.ROOT),
                "customer=" + jane,
                "order=" + order,
                "order=%23" + order,
                "order=%23+" + order + "%C2%A0",
                "customer=" + jane + "&order=" + order)) {
            assertThat(found(query)).as(query).containsExactly(paid);
        }
        Response charges = desk.get("/charges?order=" + order);
        assertThat(Stream.of("amount", "currency", "order", "customer", "customer_name", "refundable", "payment_id")
                        .map(field -> charges.at("data/0/" + field)))
                .containsExactly("49.00", "USD", order, jane, "Jane Doe", "40.00", null);
        assertThat(charges.at("data/0/description")).startsWith("Lamp ").doesNotContain("4242 4242");
        assertThat(found("customer=" + sam + "&order=" + order)).isEmpty();
        assertThat(found("customer=" + sam + "&email=" + addressOf(jane))).isEmpty();
        assertThat(found("customer=cus_missing")).isEmpty();
        assertThat(found("order=%22%20OR%20%5C")).isEmpty();
        assertThat(desk.get("/charges").at("detail")).isEqualTo("email, customer or order is required");
    }

    @Test
    void anAddressFindsAllItsCustomersAndItsGuestAndNoLongerAddress() {
        stripe.putCustomer(sam, "Sam Roe", addressOf(jane).toLowerCase(Locale.ROOT), null);
        String other = addCustomer("Mary", null);
        stripe.putCustomer(other, "Mary", "mary." + addressOf(jane), null);
        sell(other, 100, order);
        List<String> paid = List.of(sell(jane, 100, order), sell(sam, 200, order), sell(addressOf(jane), 300, order));

        assertThat(found("email=" + addressOf(jane))).containsExactlyInAnyOrderElementsOf(paid);
        assertThat(post("/refunds", "'charge': '%s', 'full': true", paid.get(2)).at("customer"))
                .startsWith("guest_");
    }

    @Test
    void anAddressThatOnlyLooksLikeAnotherReachesNothing() {
        String kelvin = "\u212Aate" + order + "@example.com";
        stripe.putCustomer(jane, "Kate", "kate" + order + "@example.com", null);
        stripe.putCustomer(sam, "Not Kate", kelvin, null);
        String kates = sell(jane, 5000, order);
        sell(sam, 100, newNumber());

        assertThat(Stream.of(
                        post("/payments", "'customer': '%s', 'instruction': 'Refund order %s'", kelvin, order),
                        post("/tokens", "'customer': '%s', 'expires_in': 60", kelvin),
                        post("/workflows", "'steps': [{'id': 'a', 'amount': 5, 'customer': '%s'}]", kelvin),
                        desk.get("/charges?email=" + URLEncoder.encode(kelvin, UTF_8)),
                        desk.get("/charges?customer=" + URLEncoder.encode(kelvin, UTF_8))))
                .allSatisfy(reply -> assertThat(reply.at("detail")).contains("only looks like a letter"));
        assertThat(found("email=Kate" + order + "@example.com")).containsExactly(kates);
    }

    @Test
    void aCustomerAndAChargeThatAreTooNewForStripesSearchAreFound() {
        String paid = stripe.chargeElsewhere(500, Map.of("customer", jane, "metadata[shop_order]", order));

        assertThat(found("email=" + addressOf(jane) + "&order=" + order)).containsExactly(paid);
    }

    @Test
    void aLongHistoryIsCutAndAnOrderNumberStillFindsWhatWasLeftOut() {
        String oldest = sell(jane, 100, order);
        IntStream.range(0, 101).forEach(n -> stripe.chargeElsewhere(100, Map.of("customer", jane)));

        assertThat(found("customer=" + jane)).hasSize(100).doesNotContain(oldest);
        assertThat(desk.get("/charges?customer=" + jane).at("more")).isEqualTo("true");
        assertThat(found("customer=" + jane + "&order=" + order)).containsExactly(oldest);
    }

    @Test
    void findingAChargeTakesTheSameRequestsHoweverLargeTheAccountIs() {
        sell(jane, 100, order);
        found("email=" + addressOf(jane));
        int requests = sent().size();
        IntStream.range(0, 500).forEach(n -> addCustomer("Other", null));

        assertThat(found("email=" + addressOf(jane))).hasSize(1);
        assertThat(sent()).hasSize(2 * requests);
    }

    @Test
    void bothChargesOfOneOrderCanBeRefundedAndAPreviewAdoptsNothing() {
        String first = sell(jane, 4900, order);
        String second = sell(jane, 4900, order);
        stripe.refundInDashboard(second, 900);

        Response preview = post("/refunds/preview", "'charge': '%s', 'full': true", second);
        assertThat(preview.choices()).containsExactly("refund 40.00 USD " + second);
        assertThat(desk.get("/payments").json().path("data")).isEmpty();
        assertThat(desk.choose(preview, 0).summary()).isEqualTo("201 succeeded yes");
        Response part = post(
                "/refunds",
                "'charge': '%s', 'amount': '5', 'reason': 'duplicate', 'memo': 'Sorry'",
                first.replace("pi_", "ch_"));
        stripe.refundInDashboard(first, 400);
        post("/refunds", "'charge': '%s', 'full': true", first);

        assertThat(refundsAtStripe())
                .containsExactly(second + " 900", second + " 4000", first + " 500", first + " 400", first + " 4000");
        assertThat(sent(Endpoint.REFUND).get(1).params())
                .containsEntry("reason", "duplicate")
                .containsEntry("metadata[memo]", "Sorry");
        assertThat(desk.get("/payments/" + part.at("refund_of")).at("origin")).isEqualTo("adopted");
        assertThat(desk.get("/charges?order=" + order).at("data/1/payment_id")).isEqualTo(part.at("refund_of"));
    }

    @Test
    void theSecondHalfOfADoubleChargeWaitsForApprovalWhateverItsPaymentMethod() {
        startOwnService(
                "payments.stripe.order-key=shop_order",
                "payments.callers.platform.checkout-refunds=P90D",
                "payments.callers.platform.duplicate-window=PT24H");
        desk = service.client().as("platform-key");

        assertThat(Stream.of(
                                sell(jane, 4900, order, "payment_method", "pm_1"),
                                sell(jane, 4900, order, "payment_method", "pm_2"),
                                sell(jane, 4900, newNumber(), "payment_method", "pm_1"))
                        .map(paid -> post("/refunds", "'charge': '%s', 'full': true", paid)
                                .at("status")))
                .containsExactly("succeeded", "awaiting_approval", "succeeded");
    }

    @Test
    void nothingIsFilledIn() {
        String paid = sell(jane, 4900, order);
        sell(jane, 4900, order);

        for (String amount : List.of("", ", 'full': false", ", 'full': true, 'amount': 5")) {
            assertThat(post("/refunds", "'charge': '%s'" + amount, paid).status())
                    .isEqualTo(400);
        }
        assertThat(post("/refunds", "'charge': '%s', 'full': true", order).choices())
                .hasSize(2);
        assertThat(post("/refunds", "'charge': '%s', 'amount': '49.01'", paid).brakes())
                .containsExactly("policy:refundable stop");
        assertThat(refunds()).isEmpty();
    }

    @Test
    void racingRefundsAdoptOnceAndARepeatNeedsNoProvider() {
        String paid = sell(jane, 1000, order);
        String body = Json.write(Map.of("charge", paid, "amount", "4"));

        List<Response> replies = Race.of(4, runner -> desk.key("k" + runner).post("/refunds", body));
        stripe.stopListening();

        assertThat(refunded()).containsExactly(400L, 400L);
        assertThat(desk.get("/payments?kind=charge").json().path("data")).hasSize(1);
        int winner = replies.stream().map(Response::status).toList().indexOf(201);
        assertThat(desk.key("k" + winner).post("/refunds", body).at("id"))
                .isEqualTo(replies.get(winner).at("id"));
    }

    @Test
    void thePowerSaysHowOldAChargeMayBeEvenOnceItIsAdopted() {
        String adopted = sell(jane, 1000, order);
        String untouched = sell(jane, 1000, order);
        String ours = post("/refunds", "'charge': '%s', 'amount': 1", adopted).at("refund_of");

        assertThat(shop.get("/charges?customer=" + jane).json().path("data")).isEmpty();
        assertThat(withNewKey()
                        .post("/refunds", Json.write(Map.of("charge", untouched, "full", true)))
                        .summary())
                .isEqualTo("404 not_found no");
        clock.advance(Duration.ofDays(91));
        assertThat(found("customer=" + jane)).isEmpty();
        assertThat(post("/refunds", "'charge': '%s', 'amount': 1", untouched).status())
                .isEqualTo(404);
        assertThat(post("/payments/" + ours + "/refunds", "'amount': 1").brakes())
                .containsExactly("policy:checkout_refunds stop");
        assertThat(refunded()).containsExactly(100L);
    }

    @Test
    void anotherCallersChargeAndTheReceivingSideOfATransferAreNotOutsideCharges() {
        String theirs = withNewKey().pay("5").at("provider_id");
        String transfer = stripe.chargeWithoutIntent(500, Map.of("customer", jane, "source_transfer", "tr_1"));

        assertThat(found("customer=cus_shop")).isEmpty();
        assertThat(found("customer=" + jane)).isEmpty();
        assertThat(Stream.of(theirs, transfer)
                        .map(id -> post("/refunds", "'charge': '%s', 'full': true", id)
                                .status()))
                .containsOnly(404);
    }

    @Test
    void aChargeWithNoIntentIsRefundedByItsOwnIdAndTheBooksAgree() {
        String paid = stripe.chargeWithoutIntent(500, Map.of("customer", jane));

        assertThat(found("customer=" + jane)).containsExactly(paid);
        assertThat(post("/refunds", "'charge': '%s', 'amount': 2", paid).summary())
                .isEqualTo("201 succeeded yes");
        assertThat(sent(Endpoint.REFUND).get(0).params())
                .containsEntry("charge", paid)
                .doesNotContainKey("payment_intent");
        assertThat(boss.post(
                                "/payments/"
                                        + desk.get("/charges?customer=" + jane).at("data/0/payment_id") + "/check",
                                "")
                        .at("refundable"))
                .isEqualTo("3.00");
    }

    @Test
    void aDisputeAndAPartialCaptureLowerWhatIsRefundable() {
        stripe.dispute(sell(jane, 1000, order));
        stripe.releaseUncaptured(sell(jane, 1000, order, "amount_to_capture", "600"), 400);

        assertThat(AbstractControlsTest.each(desk.get("/charges?customer=" + jane), "refundable"))
                .containsExactly("6.00", "0.00");
    }

    @Test
    void aTransferIsReversedUnlessTheCallerSaysNotTo() {
        String paid = sell(jane, 1000, order, "transfer_data[destination]", "acct_seller");

        Response kept = post("/refunds", "'charge': '%s', 'amount': 2, 'reverse_transfer': false", paid);
        post("/refunds", "'charge': '%s', 'amount': 3", paid);

        assertThat(kept.at("reverse_transfer")).isEqualTo("false");
        assertThat(sent(Endpoint.REFUND))
                .extracting(request -> request.params().get("reverse_transfer"))
                .containsExactly(null, "true");
    }

    @Test
    void aLargeRefundWaitsForAnApproverWhoSeesTheCustomer() {
        String paid = sell(jane, 45_000, order);

        Response held = post("/refunds", "'charge': '%s', 'full': true, 'reason': 'fraudulent'", paid);

        assertThat(refunds()).isEmpty();
        assertThat(boss.get("/payments?status=awaiting_approval").at("data/0/customer_name"))
                .isEqualTo("Jane Doe");
        assertThat(boss.post("/payments/" + held.at("id") + "/approve", "{}").status())
                .isEqualTo(201);
        assertThat(sent(Endpoint.REFUND).get(0).params()).containsEntry("reason", "fraudulent");
        assertThat(AbstractControlsTest.tool(
                                desk,
                                "refund_payment",
                                "'idempotency_key': 'f', 'charge': '%s', 'full': true, 'reason': 'fraudulent'",
                                paid)
                        .path("detail")
                        .asString())
                .contains("cannot be fraudulent");
    }

    @Test
    void aFailedReadSaysSoAndAnOpenCircuitSendsNothing() {
        String paid = sell(jane, 1000, order);
        stripe.always(Fault.unavailable(), Endpoint.GET_INTENT, Endpoint.LIST_CHARGES);

        assertThat(desk.get("/charges?customer=" + jane).at("code")).isEqualTo("provider_unavailable");
        assertThat(post("/refunds", "'charge': '%s', 'full': true", paid).summary())
                .isEqualTo("502 provider_unavailable no");
        openTheCircuit();
        int requests = sent().size();
        assertThat(Stream.of(
                        desk.get("/charges?customer=" + jane),
                        post("/refunds", "'charge': '%s', 'full': true", paid),
                        post("/payments", "'amount': 5, 'customer': '%s'", jane)))
                .allMatch(reply -> reply.at("code").equals("circuit_open") && reply.header("Retry-After") != null);
        assertThat(sent()).hasSize(requests);
    }

    private List<String> found(String query) {
        Response reply = desk.get("/charges?" + query);
        assertThat(reply.status()).as(reply.body()).isEqualTo(200);
        return AbstractControlsTest.each(reply, "provider_id");
    }
}
