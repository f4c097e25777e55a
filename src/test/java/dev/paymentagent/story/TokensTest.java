package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.Samples;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.simple.JdbcClient;

/** A key for one ticket, on the sandbox's shop. {@link PostgresStoriesIT} repeats these. */
class TokensTest extends AbstractControlsTest {

    private static final String JANES = "sbx_shop_2";
    private static final String SAMS = "sbx_shop_4";

    private Client desk;

    @BeforeEach
    void addDesk() {
        desk = addCaller(
                "desk",
                USD_LIMITS
                        + ", 'checkout_refunds': 'P90D', 'payees': '*', 'name_payer': true, 'duplicate_window': 'PT0S', 'roles': ['client', 'operator']");
    }

    @Test
    void itRefundsItsCustomerAndThePaymentNamesIt() {
        Response made = newToken(desk, "'customer': 'JANE@example.com'");
        Client agent = service.client().as(made.at("key"));

        Response refund = refundCharge(agent, JANES, "10");

        assertThat(each(agent.get("/charges"), "order")).containsExactly("7301", "7301", "7285");
        assertThat(refund.summary()).isEqualTo("201 succeeded yes");
        assertThat(Stream.of("token_id", "caller", "customer", "customer_name", "order")
                        .map(refund::at))
                .containsExactly(made.at("id"), "desk", "cus_jane", "Jane Example", "7301");
        assertThat(agent.get("/me").at("token/customer")).isEqualTo("jane@example.com");
        assertThat(agent.get("/runs/" + refund.at("run_id")).status()).isEqualTo(200);
        assertThat(paid(PaymentKind.REFUND)).containsExactly("10.00");
        assertReplays(refund);
    }

    @Test
    void itCanNeitherSeeNorMoveAnotherCustomersMoney() {
        putBudget(
                "each", "'each': 'customer', 'kind': 'refund', 'currency': 'USD', 'window': 'day', 'max_amount': 100");
        putBudget("all", "'kind': 'refund', 'currency': 'USD', 'window': 'day', 'max_amount': 900");
        Response sams = desk.key("shared")
                .post("/refunds", json("{'charge': '%s', 'amount': '7.77', 'reference': 'R-1'}", SAMS));
        Response held = pay(desk, "'amount': 250, 'customer': 'cus_sam', 'invoice_number': 'A-1'");
        Response asked = pay(desk, "'instruction': 'Refund me, please', 'customer': 'cus_sam'");
        Client agent = token("'customer': 'cus_jane'");
        List<String> replies = new ArrayList<>();

        for (String id : List.of(SAMS, sams.at("refund_of"), "7302", "sbx_shop_5")) {
            assertThat(refundCharge(agent, id, "1").summary()).isEqualTo("404 not_found no");
            replies.add(tool(agent, "refund_payment", "'idempotency_key': 'k', 'payment_id': '%s', 'amount': '1'", id)
                    .toString());
        }
        for (String path : List.of(
                "/payments",
                "/payments?customer=cus_sam",
                "/payments?q=7302",
                "/charges?order=7302",
                "/charges?customer=cus_sam",
                "/charges?email=sam@example.com",
                "/budgets",
                "/budgets/each",
                "/payments/" + sams.at("id"),
                "/payments/" + sams.at("refund_of"),
                "/runs/" + sams.at("run_id"),
                "/runs/" + sams.at("run_id") + "/payment")) {
            replies.add(agent.get(path).body());
        }
        Stream.of(
                        agent.say("Refund " + sams.at("refund_of")),
                        agent.say("Refund order 7302"),
                        agent.say("What did we pay this month?"),
                        agent.say("Show my payments"),
                        agent.choose(asked, 0),
                        agent.post("/runs/" + held.at("run_id") + "/cancel", ""),
                        agent.post("/payments/" + sams.at("refund_of") + "/refunds", "{}"),
                        pay(agent, "'amount': 5, 'customer': 'cus_sam'"),
                        pay(agent, "'amount': 5, 'customer': 'cus_sam', 'payment_method': 'pm_1'"),
                        pay(agent, "'amount': 5, 'reference': 'R-1'"),
                        pay(agent, "'amount': 250, 'invoice_number': 'A-1'"))
                .forEach(reply -> replies.add(reply.body()));
        Stream.of(
                        tool(agent, "find_payments", ""),
                        tool(agent, "get_budgets", ""),
                        tool(agent, "find_charges", "'customer': 'cus_sam'"),
                        tool(agent, "get_payment", "'idempotency_key': 'shared'"),
                        tool(agent, "withdraw_payment", "'payment_id': '%s'", held.at("id")))
                .forEach(reply -> replies.add(reply.toString()));

        assertThat(String.join("\n", replies))
                .doesNotContain("cus_sam", "Sam Example", "Office chair", "7.77", sams.at("id"), held.at("id"));
        assertThat(paid(PaymentKind.REFUND)).containsExactly("7.77");
        assertThat(charged()).isEmpty();
        assertThat(now(held).at("status")).isEqualTo("awaiting_approval");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "POST /tokens",
                "DELETE /tokens/tok_1",
                "POST /workflows",
                "GET /workflows",
                "GET /runs",
                "GET /runs/patterns",
                "GET /reports/totals",
                "GET /reports/payments.csv",
                "GET /audit",
                "GET /payees",
                "POST /payments/adopt",
                "GET /sandbox",
                "GET /actuator/prometheus"
            })
    void everyRouteThatDoesNotConfineItselfIsClosedToIt(String route) {
        String[] parts = route.split(" ");

        assertThat(token("'customer': 'cus_jane'")
                        .send(parts[0], parts[1], new byte[0])
                        .status())
                .isEqualTo(403);
    }

    @Test
    void aCallerThatIsBoundToAPayerLendsThatPayerToNoToken() {
        Client bound = addCaller(
                "bound", USD_LIMITS + ", 'customer': 'cus_company', 'payment_method': 'pm_company', 'payees': '*'");
        Client agent =
                service.client().as(newToken(bound, "'customer': 'cus_jane'").at("key"));

        assertThat(Stream.of(
                        agent.say("Pay Dana $50"),
                        pay(agent, "'amount': 50, 'payee': 'dana'"),
                        pay(bound, "'instruction': 'Pay Dana $50', 'customer': 'cus_jane'")))
                .extracting(Response::brakes)
                .containsOnly(List.of("policy:customer stop"));
        assertThat(charged()).isEmpty();
    }

    @Test
    void itCannotCancelItsCustomersOtherPaymentsOrNameAPaymentMethod() {
        Response bill = pay(
                desk,
                "'amount': 20, 'customer': 'cus_jane', 'pay_at': '%s'",
                service.clock.instant().plus(Duration.ofDays(1)));
        Client agent = token("'customer': 'cus_jane', 'max_amount': 50, 'currency': 'EUR'");

        assertThat(tool(agent, "withdraw_payment", "'payment_id': '%s'", bill.at("id"))
                        .path("code")
                        .asString())
                .isEqualTo("forbidden");
        assertThat(agent.post("/runs/" + bill.at("run_id") + "/cancel", "").status())
                .isEqualTo(404);
        assertThat(pay(agent, "'amount': 5, 'customer': 'cus_jane', 'payment_method': 'pm_of_sam'")
                        .at("code"))
                .isEqualTo("forbidden");
        assertThat(refundCharge(agent, JANES, "1").at("detail")).isEqualTo("This token may move only EUR.");
        assertThat(now(bill).at("status")).isEqualTo("scheduled");
    }

    @Test
    void aConfinedRequestIsToldOnlyOfItsOwnCustomersReference() {
        Response janes = pay(desk, "'amount': 5, 'customer': 'cus_jane', 'reference': 'R-1'");

        assertThat(pay(desk, "'amount': 5, 'customer': 'cus_jane', 'reference': 'R-1'")
                        .at("payment_id"))
                .isEqualTo(janes.at("id"));
        assertThat(pay(desk, "'amount': 5, 'customer': 'cus_sam', 'reference': 'R-1'")
                        .body())
                .contains("duplicate_reference")
                .doesNotContain(janes.at("id"));
    }

    @Test
    void racingRefundsStayWithinItsTotal() {
        Client agent = token("'customer': 'cus_jane', 'max_amount': '30', 'currency': 'usd'");

        List<Response> replies =
                Race.of(8, runner -> refundCharge(agent, "sbx_shop_" + (2 + runner % 2), "7.0" + runner));

        assertThat(replies)
                .filteredOn(reply -> reply.status() != 201)
                .hasSize(4)
                .extracting(Response::brakes)
                .containsOnly(List.of("policy:token stop"));
        assertThat(paid(PaymentKind.REFUND)).hasSize(4);
    }

    @Test
    void whatWaitsCountsTowardsItsTotalUntilItIsWithdrawn() {
        Client agent = token("'customer': 'cus_jane', 'max_amount': '260', 'currency': 'USD'");
        Response held = pay(agent, "'amount': 250");

        assertThat(held.at("status")).isEqualTo("awaiting_approval");
        assertThat(refundCharge(agent, JANES, "11").at("detail")).contains("10.00 USD is left");
        agent.post("/runs/" + held.at("run_id") + "/cancel", "");
        assertThat(refundCharge(agent, JANES, "11").status()).isEqualTo(201);
    }

    @Test
    void aKeyIsSharedByTheTokensOfOneCustomerOnly() {
        Response first = refundCharge(token("'customer': 'cus_jane'").key("refund-1"), JANES, "5");
        Response retry = refundCharge(token("'customer': 'cus_jane'").key("refund-1"), JANES, "5");
        Response other = refundCharge(token("'customer': 'cus_sam'").key("refund-1"), SAMS, "6");

        assertThat(retry.at("id")).isEqualTo(first.at("id"));
        assertThat(other.status()).isEqualTo(201);
        assertThat(paid(PaymentKind.REFUND)).containsExactlyInAnyOrder("5.00", "6.00");
    }

    @Test
    void itEndsWithItsTimeItsCallersSuspensionItsParentKeyOrItsRevocation() {
        Client expiring = token("'customer': 'cus_jane'");
        service.pass(Duration.ofHours(1));
        assertThat(expiring.get("/charges").status()).isEqualTo(401);

        Client suspended = token("'customer': 'cus_jane'");
        suspend("desk");
        oncall.post("/callers/desk/reinstate", json("{'reason': 'It was a mistake.'}"));
        assertThat(suspended.get("/charges").status()).isEqualTo(401);

        Response revoked = newToken(desk, "'customer': 'cus_jane'");
        assertThat(delete(billing, "/tokens/" + revoked.at("id")).status()).isEqualTo(404);
        assertThat(delete(desk, "/tokens/" + revoked.at("id")).status()).isEqualTo(204);
        assertThat(service.client().as(revoked.at("key")).get("/charges").status())
                .isEqualTo(401);

        Response secondKey = admin.post("/callers/desk/keys", "");
        Client orphan = service.client()
                .as(newToken(service.client().as(secondKey.at("key")), "'customer': 'cus_jane'")
                        .at("key"));
        Client sibling = token("'customer': 'cus_jane'");
        delete(admin, "/callers/desk/keys/" + secondKey.at("id"));
        assertThat(orphan.get("/charges").status()).isEqualTo(401);
        assertThat(sibling.get("/charges").status()).isEqualTo(200);
    }

    @Test
    void itEndsWithARestore() {
        Client agent = token("'customer': 'cus_jane'");
        service.bean(RestoreHold.class).begin(service.clock.instant());
        service.bean(RestoreHold.class).release(Samples.OPERATOR);

        assertThat(agent.get("/charges").status()).isEqualTo(401);
    }

    @Test
    void itsHeldPaymentCanBeApprovedAfterItHasExpired() {
        Response held = pay(token("'customer': 'cus_jane'"), "'amount': 250");
        service.pass(Duration.ofHours(2));

        assertThat(approve(finance, held).summary()).isEqualTo("201 succeeded yes");
    }

    @Test
    void budgetsTotalsEventsAndSlackKnowTheCustomer() {
        refundCharge(desk, JANES, "20");
        putBudget(
                "each",
                "'each': 'customer', 'kind': 'refund', 'currency': 'USD', 'window': 'P30D', 'max_amount': 30, 'when_exceeded': 'hold'");

        Response over = refundCharge(desk, "sbx_shop_3", "11");
        refundCharge(desk, SAMS, "25");

        assertThat(over.brakes()).containsExactly("budget:each escalate");
        assertThat(paid(PaymentKind.REFUND)).containsExactlyInAnyOrder("20.00", "25.00");
        assertThat(admin.get("/budgets/each").json().path("allowances"))
                .extracting(one ->
                        one.path("holder").asString() + " " + one.path("spent").asString())
                .containsExactly("cus_sam 25.00", "cus_jane 20.00");
        Response totals = oncall.get("/reports/totals?by=customer");
        assertThat(each(totals, "customer")).containsExactly("cus_jane", "cus_sam");
        assertThat(each(oncall.get("/reports/totals?origin=service"), "charged"))
                .containsExactly("0.00");
        assertThat(each(totals, "refunded")).containsExactly("20.00", "25.00");
        assertThat(events("payment.approval_needed").get(0).path("data").toString())
                .contains("\"customer\":\"cus_jane\"", "Jane Example");
        assertThat(service.bean(JdbcClient.class)
                        .sql("select body from outbox where channel = 'slack'")
                        .query(String.class)
                        .single())
                .contains("Customer: Jane Example", "Order: 7301");
    }

    private Client token(String fields) {
        return service.client().as(newToken(desk, fields).at("key"));
    }

    private static Response newToken(Client caller, String fields) {
        Response made = caller.post("/tokens", json("{'expires_in': 'PT1H', " + fields + "}"));
        assertThat(made.status()).as(made.body()).isEqualTo(201);
        return made;
    }

    private static Response refundCharge(Client caller, String charge, String amount) {
        return caller.post("/refunds", json("{'charge': '%s', 'amount': '%s'}", charge, amount));
    }
}
