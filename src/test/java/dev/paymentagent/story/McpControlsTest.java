package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.Client;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class McpControlsTest extends AbstractControlsTest {

    private Client agent;

    @BeforeEach
    void addAgent() {
        agent = addCaller("agent", USD_LIMITS + ", 'payees': ['acme']");
    }

    @Test
    void anAgentReadsItsOwnBudgetsAndPayees() {
        putBudget("each", "'each': 'caller', 'currency': 'USD', 'window': 'day', 'max_amount': 100");
        putBudget("other", "'callers': ['billing'], 'window': 'day', 'max_count': 5");
        billing.pay("90");
        agent.pay("30");

        JsonNode budgets = tool(agent, "get_budgets", "");

        assertThat(budgets.path("data")
                        .valueStream()
                        .map(budget -> budget.path("id").asString() + " "
                                + budget.path("remaining").asString()))
                .containsExactly("each 70.00");
        assertThat(budgets.at("/limits/USD/per_payment").asString()).isEqualTo("500");
        assertThat(tool(agent, "list_payees", "").path("data").toString())
                .isEqualTo(json("[{'id':'acme','name':'Acme','aliases':[]}]"));
        assertThat(tool(billing, "list_payees", "'query': 'dan'")
                        .at("/data/0/id")
                        .asString())
                .isEqualTo("dana");
    }

    @Test
    void anAgentWithdrawsOnlyItsOwnHeldPayment() {
        Client desk = addCaller("desk", "'refunds_for': ['agent']");
        JsonNode held = tool(agent, "process_payment", "'idempotency_key': 'k', 'amount': '300', 'memo': 'Hosting'");
        String id = "'payment_id': '" + held.path("id").asString() + "'";

        assertThat(held.path("advice").asString()).contains("withdraw_payment");
        assertThat(tool(billing, "withdraw_payment", id).path("code").asString())
                .isEqualTo("not_found");
        assertThat(tool(desk, "withdraw_payment", id).path("code").asString()).isEqualTo("forbidden");
        assertThat(tool(agent, "withdraw_payment", id).path("status").asString())
                .isEqualTo("cancelled");
        JsonNode tooLate = tool(
                agent, "withdraw_payment", "'payment_id': '%s'", agent.pay("5").at("id"));
        assertThat(tooLate.path("code").asString() + " "
                        + tooLate.path("charged").asString())
                .isEqualTo("wrong_state yes");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'amount': '150'                                             | policy_denied       | Call get_budgets
            'amount': '5', 'currency': 'EUR'                            | policy_denied       | Call get_budgets
            'amount': '5', 'payee': 'dana'                              | needs_clarification | list_payees shows
            'amount': '5', 'payee': 'acme', 'invoice_number': 'inv 7'   | duplicate_invoice   | Do not send it again
            'amount': '20'                                              | duplicate_payment   | withdraw_payment
            'instruction': 'Pay Acme'                                   | needs_clarification | do not guess
            'amount': 'five'                                            | invalid_request     | Correct the argument
            """)
    void aRefusalSaysWhatTheAgentMayDoNext(String arguments, String code, String advice) {
        putBudget("cap", "'currency': 'USD', 'window': 'day', 'max_amount': 100");
        pay(agent, "'amount': 10, 'payee': 'acme', 'invoice_number': 'INV-7'");
        agent.pay("20");
        agent.pay("20");

        JsonNode refused = tool(agent, "process_payment", "'idempotency_key': 'k', " + arguments);

        assertThat(refused.path("code").asString()).isEqualTo(code);
        assertThat(refused.path("advice").asString()).contains(advice);
        assertThat(charged()).containsExactly("10.00", "20.00");
    }

    @Test
    void onlyACallerWithThePowerIsOfferedThePayersArguments() {
        String order = "'idempotency_key': 'k', 'amount': '5', 'customer': 'cus_7', 'payment_method': 'pm_7'";
        assertThat(mcp(agent, "tools/list", "{}").at("result/tools/0/inputSchema/properties/customer/type"))
                .isNull();
        assertThat(tool(agent, "process_payment", order).path("code").asString())
                .isEqualTo("invalid_request");

        putCaller("agent", USD_LIMITS + ", 'name_payer': true, 'customer': 'cus_1', 'payment_method': 'pm_1'");
        assertThat(tool(agent, "process_payment", order).path("code").asString())
                .isEqualTo("forbidden");
        putCaller("agent", USD_LIMITS + ", 'name_payer': true");

        assertThat(mcp(agent, "tools/list", "{}").at("result/tools/0/inputSchema/properties/customer/type"))
                .isEqualTo("string");
        assertThat(tool(agent, "process_payment", order).path("customer").asString())
                .isEqualTo("cus_7");
        assertThat(charged()).containsExactly("5.00");
    }
}
