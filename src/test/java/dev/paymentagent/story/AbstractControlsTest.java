package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.testing.AbstractServiceTest;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import tools.jackson.databind.JsonNode;

/** The service as a team sets it up: an admin, two approvers, and agents with and without a duplicate window. */
abstract class AbstractControlsTest extends AbstractServiceTest {

    static final String USD_LIMITS =
            "'limits': {'USD': {'per_payment': '500', 'per_day': '2000', 'approval_above': '200', 'second_approval_above': '400'}}";

    Client admin;
    Client finance;
    Client controller;
    Client oncall;
    Client billing;
    Client support;
    Client careful;

    @DynamicPropertySource
    static void callers(DynamicPropertyRegistry registry) {
        register(registry, settings());
    }

    /** Events stay in the outbox, since no worker runs. */
    static String[] settings(String... more) {
        return TestService.all(
                TestService.caller("admin", "admin"),
                TestService.caller("finance", "approver"),
                TestService.caller("controller", "approver"),
                TestService.caller("oncall", "operator"),
                TestService.caller("billing", "client"),
                TestService.caller("support", "client"),
                TestService.caller("careful", "client"),
                new String[] {
                    "payments.callers.careful.duplicate-window=PT24H",
                    "payments.callers.billing.name-payer=true",
                    "payments.callers.support.name-payer=true",
                    "payments.callers.careful.name-payer=true",
                    "payments.public-url=https://pay.example.com/",
                    "payments.events.slack-url=http://127.0.0.1:9/slack",
                    "payments.events.url=http://127.0.0.1:9/events",
                    "payments.events.secret=whsec_" + Base64.getEncoder().encodeToString(new byte[32])
                },
                more);
    }

    @BeforeEach
    void connect() {
        admin = service.client().as("admin-key");
        finance = service.client().as("finance-key");
        controller = service.client().as("controller-key");
        oncall = service.client().as("oncall-key");
        billing = service.client().as("billing-key");
        support = service.client().as("support-key");
        careful = service.client().as("careful-key");
        addPayee("acme", "Acme");
        addPayee("dana", "Dana");
    }

    /** The JSON may be written with single quotes. */
    static String json(String text, Object... values) {
        return text.replace('\'', '"').formatted(values);
    }

    static Response pay(Client caller, String fields, Object... values) {
        return caller.post("/payments", json("{" + fields + "}", values));
    }

    /** Makes a caller and a key through the API. */
    Client addCaller(String name, String fields, Object... values) {
        putCaller(name, fields, values);
        return service.client().as(admin.post("/callers/" + name + "/keys", "").at("key"));
    }

    Response putCaller(String name, String fields, Object... values) {
        Response saved = admin.put("/callers/" + name, json("{" + fields + "}", values));
        assertThat(saved.status()).as(saved.body()).isEqualTo(200);
        return saved;
    }

    Response suspend(String name) {
        return oncall.post("/callers/" + name + "/suspend", json("{'reason': 'It is looping.'}"));
    }

    static Response delete(Client caller, String path) {
        return caller.send("DELETE", path, new byte[0]);
    }

    static Response approve(Client approver, Response held) {
        return approver.post("/payments/" + held.at("id") + "/approve", "{}");
    }

    Response now(Response payment) {
        return oncall.get("/payments/" + payment.at("id"));
    }

    static Response refund(Client caller, Response charge, String amount) {
        return caller.post("/payments/" + charge.at("id") + "/refunds", json("{'amount': '%s'}", amount));
    }

    /** The result of an MCP tool. */
    static JsonNode tool(Client caller, String name, String arguments, Object... values) {
        return mcp(caller, "tools/call", "{'name': '" + name + "', 'arguments': {" + arguments + "}}", values)
                .json()
                .at("/result/structuredContent");
    }

    static Response mcp(Client caller, String method, String params, Object... values) {
        return caller.with("Accept", "application/json, text/event-stream")
                .post(
                        "/mcp",
                        json(
                                "{'jsonrpc': '2.0', 'id': 1, 'method': '" + method + "', 'params': " + params + "}",
                                values));
    }

    /** One field of each item in a list. */
    static List<String> each(Response list, String field) {
        return list.json()
                .path("data")
                .valueStream()
                .map(item -> item.at("/" + field).asString())
                .toList();
    }

    void addPayee(String id, String name) {
        assertThat(oncall.put("/payees/" + id, json("{'name': '%s', 'account': 'acct_%s'}", name, id))
                        .status())
                .isEqualTo(200);
    }

    Response putBudget(String id, String fields, Object... values) {
        Response saved = admin.put("/budgets/" + id, json("{" + fields + "}", values));
        assertThat(saved.status()).as(saved.body()).isEqualTo(200);
        return saved;
    }

    /** The amounts that the provider's own books show as paid. */
    List<String> paid(PaymentKind kind) {
        return service.sandbox().entries(Instant.EPOCH, service.clock.instant().plusSeconds(1)).stream()
                .filter(entry -> entry.kind() == kind && entry.state() == ProviderAnswer.Kind.PAID)
                .map(entry -> entry.money().amount().toPlainString())
                .toList();
    }

    List<String> charged() {
        return paid(PaymentKind.CHARGE);
    }

    /** The events whose type starts with the prefix, oldest first. */
    List<JsonNode> events(String prefix) {
        return service
                .bean(JdbcClient.class)
                .sql("select body from outbox where channel = 'webhook' order by id")
                .query(String.class)
                .list()
                .stream()
                .map(Json.MAPPER::readTree)
                .filter(event -> event.path("type").asString().startsWith(prefix))
                .toList();
    }

    void assertReplays(Response reply) {
        assertThat(oncall.post("/runs/" + reply.at("run_id") + "/replay", "{}").at("matches"))
                .isEqualTo("true");
    }
}
