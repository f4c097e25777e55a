package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A client learns nothing of the payees that it may not pay, or of other callers. */
class WhatAClientSeesTest extends AbstractControlsTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'instruction': 'Pay $5 to %s'",
                "'instruction': 'Pay %s'",
                "'instruction': 'Please send %s five dollars, no rush'",
                "'amount': '5', 'payee': '%s'",
                "'document': {'text': '%s\\nInvoice 7\\nTotal due: $5.00'}"
            })
    void aPayeeThatItMayNotPayLooksLikeOneThatDoesNotExist(String order) {
        addPayee("secret-id", "Zenith");
        Client agent = addCaller("agent", "'payees': ['acme'], " + USD_LIMITS);

        Response hidden = pay(agent, order, "Zenith");
        delete(oncall, "/payees/secret-id");
        Response absent = pay(agent, order, "Zenith");

        assertThat(hidden.status()).as(hidden.body()).isEqualTo(422);
        assertThat(hidden.body().replaceAll("run_\\w{26}", ""))
                .isEqualTo(absent.body().replaceAll("run_\\w{26}", ""));
        assertThat(agent.get("/runs/" + hidden.at("run_id")).body()).doesNotContain("secret-id");
        assertThat(charged()).isEmpty();
    }

    @Test
    void aBudgetShowsNoOtherCallersNameOrSpending() {
        putBudget(
                "suppliers",
                "'callers': ['billing', 'support'], 'each': 'payee', 'window': 'day', 'currency': 'USD', 'max_amount': '500'");
        pay(billing, "'amount': '123', 'payee': 'acme'");
        pay(billing, "'amount': '77', 'payee': 'dana'");
        pay(support, "'amount': '10', 'payee': 'acme'");

        Response refused = pay(support, "'amount': '400', 'payee': 'acme'");

        assertThat(refused.summary()).isEqualTo("403 policy_denied no");
        assertThat(List.of(
                        support.get("/budgets").body(),
                        tool(support, "get_budgets", "").toString(),
                        refused.body()))
                .allSatisfy(shown ->
                        assertThat(shown).doesNotContain("billing", "dana", "123.00", "133.00", "367.00", "533.00"));
        assertThat(support.get("/budgets/suppliers").at("allowances/0/spent")).isEqualTo("10.00");
        assertThat(admin.get("/budgets/suppliers").at("allowances/0/spent")).isEqualTo("133.00");
    }

    @Test
    void aCopyOfAnotherCallersPaymentDoesNotNameIt() {
        String first = pay(billing, "'amount': '50', 'payee': 'acme', 'invoice_number': 'INV-1'")
                .at("id");

        Response sameInvoice = pay(careful, "'amount': '60', 'payee': 'acme', 'invoice_number': 'INV-1'");
        Response similar = pay(careful, "'amount': '50', 'payee': 'acme'");

        assertThat(sameInvoice.summary()).isEqualTo("409 duplicate_invoice no");
        assertThat(similar.summary()).isEqualTo("202 awaiting_approval no");
        assertThat(List.of(
                        sameInvoice,
                        similar,
                        careful.get("/payments"),
                        careful.get("/runs/" + sameInvoice.at("run_id")),
                        careful.get("/runs/" + similar.at("run_id")),
                        careful.post("/payments/preview", json("{'amount': '50', 'payee': 'acme'}"))))
                .allSatisfy(reply -> assertThat(reply.body()).doesNotContain(first, "billing"));
        assertThat(now(similar).at("similar_to")).isEqualTo(first);
    }

    @Test
    void mcpListsOnlyWhatTheCallerMayUse() {
        Response tools =
                mcp(addCaller("agent", "'tools': ['refund_payment'], 'instructions': false"), "tools/list", "{}");

        assertThat(tools.json()
                        .at("/result/tools")
                        .valueStream()
                        .map(tool -> tool.path("name").asString()))
                .contains("refund_payment", "get_payment")
                .doesNotContain("process_payment", "preview_payment", "find_payments");
        assertThat(tools.json().findValues("instruction")).isEmpty();
    }

    @Test
    void aCallerWithoutInstructionsSendsOnlyExactFields() {
        Client agent = addCaller("agent", "'instructions': false, " + USD_LIMITS);

        assertThat(List.of(
                        agent.say("Pay $5"),
                        agent.preview("Pay $5"),
                        pay(agent, "'document': {'text': 'Invoice 7 from Acme. Total due: $5.00'}"),
                        agent.key("flow").post("/workflows", json("{'steps': [{'id': 'a', 'instruction': 'Pay $5'}]}")),
                        agent.answer(pay(agent, "'amount': '5', 'payee': 'nobody'"), "Pay Acme $5")))
                .allSatisfy(reply -> assertThat(reply.status() + " " + reply.at("detail"))
                        .startsWith("403")
                        .contains("only exact fields"));
        assertThat(tool(agent, "process_payment", "'instruction': 'Pay $5', 'idempotency_key': 'k'")
                        .path("code")
                        .asString())
                .isEqualTo("forbidden");
        assertThat(agent.pay("6").summary()).isEqualTo("201 succeeded yes");
        assertThat(charged()).containsExactly("6.00");
    }

    @Test
    void noRouteThatAClientMayReadNamesAnotherCaller() {
        putBudget("shared", "'callers': ['billing', 'support'], 'window': 'day', 'max_count': 1");
        billing.pay("5");
        billing.pay("6");
        oncall.put("/tools/refund_payment", json("{'enabled': false, 'caller': 'billing'}"));

        List<String> routes = support.get("/v3/api-docs")
                .json()
                .path("paths")
                .propertyStream()
                .filter(route -> route.getValue().has("get") && !route.getKey().contains("{"))
                .map(Map.Entry::getKey)
                .toList();

        assertThat(routes).contains("/tools", "/budgets", "/runs/patterns");
        assertThat(Stream.concat(routes.stream(), Stream.of("/actuator/prometheus")))
                .allSatisfy(
                        route -> assertThat(support.get(route).body()).as(route).doesNotContain("billing"));
    }
}
