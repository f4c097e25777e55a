package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.Sha256;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import dev.paymentagent.workflow.WorkflowRunner;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

class RuntimeCallersTest extends AbstractControlsTest {

    @Test
    void aNewCallerStartsSafe() {
        Client agent = addCaller("agent", "'limits': {'usd': {'per_payment': '200'}}");

        Response paid = agent.pay("50");

        assertThat(paid.summary()).isEqualTo("201 succeeded yes");
        assertThat(agent.pay("50").summary()).isEqualTo("202 awaiting_approval no");
        assertThat(Stream.of(
                        pay(agent, "'amount': 999, 'currency': 'EUR'"),
                        pay(agent, "'amount': 5, 'payee': 'acme'"),
                        agent.say("Pay Acme $5"),
                        refund(agent, paid, "5"),
                        agent.say("Refund $5 of " + paid.at("id")),
                        agent.pay("200.01")))
                .allSatisfy(this::assertReplays)
                .extracting(reply -> reply.summary() + " " + reply.at("breakers/0/name"))
                .containsExactly(
                        "403 policy_denied no policy:currency",
                        "422 needs_clarification no retrieval:coverage",
                        "422 needs_clarification no retrieval:coverage",
                        "403 policy_denied no policy:tools",
                        "403 policy_denied no policy:tools",
                        "403 policy_denied no policy:per_payment");
        assertThat(charged()).containsExactly("50.00");
        assertThat(paid(PaymentKind.REFUND)).isEmpty();
    }

    @Test
    void aKeyIsShownOnceStoredHashedAndRevokedAlone() {
        Client first = addCaller("agent", USD_LIMITS);
        Response made = admin.post("/callers/agent/keys", "{}");
        Client second = service.client().as(made.at("key"));
        assertThat(made.status()).isEqualTo(201);
        assertThat(made.header("Cache-Control")).contains("no-store");
        assertThat(second.get("/me").at("name")).isEqualTo("agent");
        assertThat(service.bean(JdbcClient.class)
                        .sql("select * from caller_keys")
                        .query()
                        .listOfRows()
                        .toString())
                .contains(Sha256.of(made.at("key")))
                .doesNotContain(made.at("key"));
        assertThat(admin.get("/callers").body() + admin.get("/audit").body())
                .contains(made.at("id"))
                .doesNotContain(made.at("key"), Sha256.of(made.at("key")));

        assertThat(delete(admin, "/callers/billing/keys/" + made.at("id")).status())
                .isEqualTo(404);
        assertThat(delete(admin, "/callers/agent/keys/" + made.at("id")).status())
                .isEqualTo(204);

        assertThat(second.pay("5").summary()).isEqualTo("401 unauthenticated no");
        assertThat(first.pay("5").status()).isEqualTo(201);
    }

    @Test
    void replacingACallerKeepsItsKeysItsSuspensionAndWhatItHasSpent() {
        Client agent = addCaller("agent", "'limits': {'USD': {'per_day': 100}}");
        agent.pay("60");
        suspend("agent");

        assertThat(putCaller("agent", "'limits': {'USD': {'per_day': 110}}").at("status"))
                .isEqualTo("suspended");
        admin.post("/callers/agent/reinstate", json("{'reason': 'Fixed.'}"));

        assertThat(agent.pay("51").status()).isEqualTo(403);
        assertThat(agent.pay("50").status()).isEqualTo(201);
    }

    @Test
    void aSuspendedCallerReadsNothingAndItsWaitingWorkCannotPay() {
        Response held = billing.pay("1500");
        String workflow = billing.key("w")
                .post("/workflows", json("{'steps': [{'id': 'a', 'amount': 5}]}"))
                .at("id");

        assertThat(suspend("billing").at("suspension/reason")).isEqualTo("It is looping.");
        service.bean(WorkflowRunner.class).runOnce();

        assertThat(Stream.of(
                        billing.get("/payments"),
                        billing.get("/me"),
                        billing.get("/actuator/prometheus"),
                        billing.preview("Pay $5"),
                        billing.pay("5"),
                        mcp(billing, "tools/list", "{}")))
                .allSatisfy(reply -> assertThat(reply.status() + " " + reply.at("detail"))
                        .startsWith("403 This caller is suspended."));
        assertThat(billing.get("/actuator/health").body()).doesNotContain("components");
        assertThat(approve(finance, held).at("detail"))
                .isEqualTo("The caller billing is suspended. It is still waiting.");
        assertThat(oncall.get("/workflows/" + workflow).at("waiting_for")).isEqualTo("person");
        assertThat(charged()).isEmpty();

        oncall.post("/callers/billing/reinstate", json("{'reason': 'Fixed.'}"));
        assertThat(approve(finance, held).summary()).isEqualTo("201 succeeded yes");
        assertThat(charged()).containsExactly("1500.00");
    }

    @Test
    void anExpiredCallerIsRefusedAndSoIsItsHeldPayment() {
        Client agent = addCaller(
                "agent",
                USD_LIMITS + ", 'expires_at': '%s'",
                service.clock.instant().plusSeconds(60));
        Response held = agent.pay("300");

        service.pass(Duration.ofSeconds(60));

        assertThat(agent.pay("5").at("detail")).startsWith("This caller expired at");
        assertThat(approve(finance, held).summary()).isEqualTo("403 policy_denied no");
        assertThat(admin.get("/callers/agent").at("status")).isEqualTo("expired");
        assertThat(charged()).isEmpty();
    }

    @Test
    void aNameIsNeverGivenTwice() {
        Client agent = addCaller("agent", USD_LIMITS);
        Response held = agent.pay("300");
        support.pay("5");
        service.bean(Transactions.class)
                .run(() -> service.bean(JdbcClient.class)
                        .sql("update runs set caller = 'former' where caller = 'support'")
                        .update());

        assertThat(delete(admin, "/callers/agent").status()).isEqualTo(204);

        assertThat(agent.get("/payments").status()).isEqualTo(401);
        assertThat(admin.get("/callers/agent").status()).isEqualTo(404);
        assertThat(approve(finance, held).summary()).isEqualTo("403 policy_denied no");
        assertThat(Stream.of("agent", "Agent", "former", "BILLING", "local"))
                .allSatisfy(
                        name -> assertThat(admin.put("/callers/" + name, "{}").at("detail"))
                                .contains("has been used before"));
    }

    @Test
    void aCallerFromTheSettingsCanOnlyBeSuspendedAndNobodyCanSuspendThemselves() {
        assertThat(Stream.of(
                        admin.put("/callers/billing", "{}"),
                        delete(admin, "/callers/billing"),
                        admin.post("/callers/billing/keys", ""),
                        suspend("oncall")))
                .extracting(Response::status)
                .containsOnly(409);
        assertThat(admin.get("/callers/billing").at("source")).isEqualTo("settings");
        assertThat(admin.get("/callers/billing").at("payees")).isEqualTo("*");
    }

    @Test
    void payeesLimitWhatACallerMayPayAndSee() {
        Client agent = addCaller("agent", USD_LIMITS + ", 'payees': ['acme'], 'require_payee': true");
        Response held = pay(agent, "'amount': 300, 'payee': 'acme'");

        assertThat(agent.say("Pay Acme $5").status()).isEqualTo(201);
        assertThat(agent.say("Pay Dana $5").at("detail"))
                .isEqualTo("\"Dana\" is not in the payee directory. Who should be paid?");
        assertThat(agent.preview("Pay Dana $5").at("decision")).isEqualTo("clarify");
        assertThat(agent.pay("5").at("detail")).isEqualTo("This caller must name a payee.");
        assertThat(each(agent.get("/payees"), "id")).containsExactly("acme");
        assertThat(agent.get("/payees/dana").status()).isEqualTo(404);

        putCaller("agent", USD_LIMITS + ", 'payees': ['dana']");
        assertThat(approve(finance, held).summary()).isEqualTo("403 policy_denied no");
        putCaller("agent", USD_LIMITS + ", 'payees': '*'");
        assertThat(agent.say("Pay Dana $6").status()).isEqualTo(201);
        assertThat(charged()).containsExactly("5.00", "6.00");
    }

    @Test
    void aCallerRefundsForAnotherWithinItsOwnLimits() {
        Client desk = addCaller(
                "desk",
                "'tools': ['refund_payment'], 'refunds_for': ['billing'], 'limits': {'USD': {'per_payment': 50, 'per_day': 70}}");
        Response sale = pay(billing, "'amount': 300, 'reference': 'ORDER-7'");
        Response foreign = support.pay("20");

        assertThat(each(desk.get("/payments"), "id")).containsExactly(sale.at("id"));
        assertThat(desk.get("/runs/" + sale.at("run_id")).status()).isEqualTo(404);
        assertThat(refund(desk, foreign, "5").status()).isEqualTo(404);
        assertThat(desk.pay("5").status()).isEqualTo(403);
        assertThat(refund(desk, sale, "51").at("breakers/0/name")).isEqualTo("policy:per_payment");
        assertThat(refund(desk, sale, "40").at("caller")).isEqualTo("desk");
        assertThat(desk.preview("Refund $31 of " + sale.at("id")).at("decision"))
                .isEqualTo("refuse");
        assertThat(refund(desk, sale, "31").at("breakers/0/name")).isEqualTo("policy:per_day");
        assertReplays(desk.say("Refund $30 of " + sale.at("id")));

        assertThat(paid(PaymentKind.REFUND)).containsExactly("40.00", "30.00");
        assertThat(billing.get("/payments/" + sale.at("id")).at("refunded")).isEqualTo("70.00");
    }

    @Test
    void aHeldRefundCannotBeApprovedOnceThePowerIsGone() {
        Client desk = addCaller("desk", USD_LIMITS + ", 'refunds_for': ['billing']");
        Response held = refund(desk, billing.pay("900"), "300");

        putCaller("desk", USD_LIMITS + ", 'tools': ['refund_payment']");

        assertThat(approve(finance, held).at("detail"))
                .startsWith("This caller may no longer refund the payments of billing.");
        assertThat(paid(PaymentKind.REFUND)).isEmpty();
    }

    @Test
    void aLimitOfZeroHoldsEverythingAndMistakesAreWarnedOf() {
        Response saved = putCaller("agent", "'payees': ['acne'], 'refunds_for': ['biling']");
        Client agent = addCaller("agent", "'limits': {'USD': {'approval_above': 0}}");

        assertThat(saved.json().path("warnings").valueStream().map(JsonNode::asString))
                .containsExactly(
                        "This caller has no limits, so it cannot pay in any currency.",
                        "The caller agent has no payer and may not name one, so it cannot charge at a real provider. Unless it pays only by bank, give it a customer and a payment_method, or the power name_payer.",
                        "No payee has the id acne.",
                        "No caller is named biling.");
        assertThat(agent.pay("0.01").summary()).isEqualTo("202 awaiting_approval no");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'roles': []                               | roles must name at least one role
            'roles': ['boss']                         | roles[0] must be one of client, approver, operator, admin
            'tools': ['pay']                          | tools[0] must be one of process_payment
            'payees': 'acme'                          | payees must be "*", or an array
            'payees': ['a b']                         | payees ids must be up to 64 letters
            'customer': 'cus_1'                       | customer and payment_method must be sent together
            'duplicate_window': '24h'                 | duplicate_window must be an ISO 8601 duration
            'duplicate_window': '-PT1H'               | duplicate_window must be an ISO 8601 duration
            'expires_at': 'tomorrow'                  | expires_at must be an ISO 8601 time
            'limits': {'DOLLAR': {}}                  | limits has 'DOLLAR', which is not an ISO 4217 code
            'limits': {'usd': {}, 'USD': {}}          | limits has USD twice
            'limits': {'USD': null}                   | limits.USD is required
            'limits': {'JPY': {'per_payment': 5}}     | limits.JPY needs per_payment, per_day and approval_above
            'limits': {'USD': {'per_day': -1}}        | limits.USD.per_day must not be negative
            'limits': {'USD': {'per_month': 5}}       | limits.USD has an unknown field 'per_month'
            """)
    void aBadCallerIsNotSaved(String fields, String cause) {
        assertThat(admin.put("/callers/agent", json("{" + fields + "}")).at("detail"))
                .startsWith(cause);
        assertThat(admin.get("/callers/agent").status()).isEqualTo(404);
    }

    @Test
    void aRunHidesTheAccountOfAPayeeThatItsCallerMayNoLongerPay() {
        Client agent = addCaller("agent", USD_LIMITS + ", 'payees': '*'");
        List<Response> replies =
                List.of(agent.say("Pay Dana"), agent.preview("Pay Dana $5"), agent.say("Pay Acme or Dana $5"));
        putCaller("agent", USD_LIMITS + ", 'payees': ['acme']");

        for (Response reply : replies) {
            String run = "/runs/" + reply.at("run_id");
            assertThat(reply.body() + agent.get(run).body() + agent.get("/runs").body())
                    .contains("payee_lookup")
                    .doesNotContain("acct_dana");
            assertThat(oncall.get(run).body()).contains("acct_dana");
        }
        assertThat(agent.get("/runs/" + agent.say("Pay Acme $5").at("run_id")).body())
                .contains("acct_acme");
    }

    @Test
    void theSmallestAndLargestLimitsAreReadBack() {
        Response saved = putCaller(
                "agent",
                "'limits': {'USD': {'approval_above': '0.01', 'per_payment': 1e7, 'per_day': '999999999999999'}}");

        assertThat(Stream.of("approval_above", "per_payment", "per_day").map(limit -> saved.at("limits/USD/" + limit)))
                .containsExactly("0.01", "10000000", "999999999999999");
        assertThat(admin.put("/callers/agent", json("{'limits': {'USD': {'per_payment': '1.005'}}}"))
                        .at("detail"))
                .isEqualTo("limits.USD can have at most 2 decimals");
        assertThat(billing.pay("5").status()).isEqualTo(201);
    }

    @Test
    void theRulesForAPayerAreNeitherShownNorAcceptedAsFields() {
        assertThat(putCaller("agent", USD_LIMITS).body()).doesNotContain("payer_whole", "payer_given");
        assertThat(pay(billing, "'amount': 5, 'payer_whole': true").at("detail"))
                .startsWith("unknown field 'payer_whole'");
    }
}
