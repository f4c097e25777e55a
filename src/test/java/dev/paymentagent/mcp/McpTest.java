package dev.paymentagent.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.PaymentAgentApplication;
import dev.paymentagent.agent.FakeModel;
import dev.paymentagent.json.Json;
import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.testing.AbstractServiceTest;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.ModelInitializer;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import io.modelcontextprotocol.server.McpStatelessSyncServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import tools.jackson.databind.JsonNode;

/** JSON is written with single quotes. */
@ContextConfiguration(initializers = ModelInitializer.class)
class McpTest extends AbstractServiceTest {

    private static final String PAY = "{'amount':'5','idempotency_key':'k'}";

    @Autowired
    private FakeModel model;

    private Client shop;

    @DynamicPropertySource
    static void callers(DynamicPropertyRegistry registry) {
        register(
                registry,
                TestService.caller("shop", "client"),
                TestService.caller("other", "client"),
                TestService.caller("boss", "approver"));
    }

    @BeforeEach
    void reset() {
        model.reset();
        shop = service.client().as("shop-key").with("Accept", "application/json, text/event-stream");
    }

    @Test
    void onlyToolsThatRequireAKeyMoveMoneyAndNoneApproves() {
        JsonNode tools = send(shop, "{'jsonrpc':'2.0','id':1,'method':'tools/list'}")
                .json()
                .at("/result/tools");

        assertThat(tools.valueStream()
                        .map(tool -> String.join(
                                " ",
                                tool.path("name").asString(),
                                tool.at("/annotations/readOnlyHint").asBoolean() ? "reads" : "writes",
                                tool.at("/inputSchema/required/0").asString("-"))))
                .containsExactly(
                        "process_payment writes idempotency_key",
                        "refund_payment writes idempotency_key",
                        "preview_payment reads -",
                        "answer_question writes run_id",
                        "get_payment reads -",
                        "find_payments reads -",
                        "get_circuits reads -",
                        "get_budgets reads -",
                        "list_payees reads -",
                        "withdraw_payment writes payment_id");
    }

    @Test
    void aKeyNamesTheSamePaymentOverRestAndMcp() {
        Response paid = call("process_payment", PAY);

        assertThat(outcome(paid)).isEqualTo("succeeded yes");
        assertThat(Json.MAPPER.readTree(paid.at("result/content/0/text")))
                .isEqualTo(paid.json().at("/result/structuredContent"));
        assertThat(shop.key("k").pay("5.00").at("id")).isEqualTo(field(paid, "id"));
        assertThat(shop.get("/runs/" + field(paid, "run_id")).at("entrance")).isEqualTo("mcp");
        assertThat(outcome(call("process_payment", "{'amount':'6','idempotency_key':'k'}")))
                .isEqualTo("idempotency_key_reused yes");
        assertThat(outcome(call("process_payment", "{'amout':'5','idempotency_key':'k'}")))
                .isEqualTo("invalid_request unknown");
        assertThat(charges()).isEqualTo(1);
    }

    @Test
    void numbersAreReadExactly() {
        assertThat(field(call("process_payment", "{'amount':19.99,'idempotency_key':'k'}"), "amount"))
                .isEqualTo("19.99");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'amount':5.0000000000000000001,'idempotency_key':'k'}             | invalid_request no | too many decimals
            {'amount':1e999999999,'idempotency_key':'k'}                       | invalid_request no | out of range
            {'amount':'5'}                                                     | idempotency_key_required no | idempotency_key
            {'amount':'5','idempotency_key':' '}                               | idempotency_key_required no | idempotency_key
            {'amount':'5','idempotency_key':'clé'}                             | invalid_request no | ASCII
            {'amount':'5','idempotency_key':'k','customer':'c','payment_method':'p'} | invalid_request no | unknown field 'customer'
            {'instruction':'Pay $5 by 4242424242424242','idempotency_key':'k'} | invalid_request no | card number
            {'amount':'99999','idempotency_key':'k'}                           | policy_denied no   | limit
            ['5']                                                              | invalid_request no | JSON object
            """)
    void aRefusalIsAnErrorResultThatNamesItsCause(String arguments, String outcome, String detail) {
        Response refused = call("process_payment", arguments);

        assertThat(outcome(refused)).isEqualTo(outcome);
        assertThat(field(refused, "detail")).contains(detail).doesNotContain("4242");
        assertThat(charges()).isZero();
    }

    @Test
    void aPendingResultSaysNotToPayAgainAndCanBeFollowedByItsKey() {
        assertThat(outcome(call("get_payment", "{'idempotency_key':'k'}"))).isEqualTo("not_found unknown");
        service.sandbox().switchTo(SandboxMode.LOSE_REPLY);

        Response pending = call("process_payment", PAY);
        service.sandbox().switchTo(SandboxMode.UP);
        service.pass(Duration.ofSeconds(6));

        assertThat(outcome(pending)).isEqualTo("pending unknown");
        assertThat(field(pending, "advice")).contains("Do not pay again");
        assertThat(outcome(call("get_payment", "{'idempotency_key':'k'}"))).isEqualTo("succeeded yes");
        assertThat(charges()).isEqualTo(1);
    }

    @Test
    void theCircuitThatRestOpenedRefusesMcpToo() {
        service.sandbox().switchTo(SandboxMode.DOWN);
        IntStream.range(0, 3).forEach(attempt -> shop.pay("1"));

        Response refused = call("process_payment", PAY);

        assertThat(outcome(refused)).isEqualTo("circuit_open no");
        assertThat(field(refused, "retry_after_seconds")).isEqualTo("60");
        assertThat(field(call("get_circuits", "{}"), "overall_status")).isEqualTo("OPEN_CIRCUIT");
        assertThat(service.sandbox().status().calls()).isEqualTo(3);
    }

    @Test
    void anotherCallersPaymentsAreOutOfReach() {
        String id = shop.as("other-key").key("k").pay("5").at("id");

        assertThat(field(call("get_payment", "{'payment_id':'" + id + "'}"), "code"))
                .isEqualTo("not_found");
        assertThat(field(call("get_payment", "{'idempotency_key':'k'}"), "code"))
                .isEqualTo("not_found");
        assertThat(field(call("refund_payment", "{'payment_id':'" + id + "','idempotency_key':'r'}"), "code"))
                .isEqualTo("not_found");
        assertThat(call("find_payments", "{}")
                        .json()
                        .at("/result/structuredContent/data")
                        .toString())
                .isEqualTo("[]");
    }

    @Test
    void whatIsTurnedAwayUnreadNeverClaimsThatNothingWasCharged() {
        String pay = message("process_payment", PAY);

        assertThat(Stream.of(
                                send(shop.as("wrong-key"), pay),
                                send(shop.as("boss-key"), pay),
                                send(shop.with("Origin", "https://other.example"), pay),
                                send(shop, pay + " ".repeat(64 * 1024)),
                                send(shop.with("Content-Type", "text/plain"), pay),
                                send(shop.with("MCP-Protocol-Version", "1999-01-01"), pay),
                                send(shop.with("Accept", "text/html"), pay),
                                call("process_payment", "{'amount':'5','amount':'500','idempotency_key':'k'}"))
                        .map(Response::summary))
                .containsExactly(
                        "401 unauthenticated unknown",
                        "403 forbidden unknown",
                        "403 forbidden unknown",
                        "413 too_large unknown",
                        "415 unsupported_media_type unknown",
                        "400 invalid_request unknown",
                        "400 invalid_request unknown",
                        "400 invalid_request unknown");
        assertThat(charges()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{",
                "[]",
                "{}",
                "{'method':'ping','id':1}",
                "{'jsonrpc':'2.0','id':null,'method':'ping'}",
                "{'jsonrpc':'2.0','id':1,'method':'nothing'}",
                "{'jsonrpc':'2.0','id':1,'method':'tools/call'}",
                "{'jsonrpc':'2.0','id':1,'method':'tools/call','params':'zebra'}",
                "{'jsonrpc':'2.0','id':1,'method':'initialize','params':{'capabilities':'zebra'}}"
            })
    void aMalformedMessageGetsAnErrorThatShowsNoInternals(String body) {
        Response refused = send(shop, body);

        assertThat(refused.status()).as(refused.body()).isIn(200, 400);
        assertThat(refused.at(refused.status() == 200 ? "error/code" : "code"))
                .as(refused.body())
                .isNotNull();
        assertThat(refused.body()).doesNotContain("stackTrace", "modelcontextprotocol", "java.", "zebra");
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void anInstructionReachesNoLogAndTheChatModelIsOfferedNoMcpTool(CapturedOutput output) {
        model.then(FakeModel.Reply.pay("5", "USD"));
        LoggingSystem logging = LoggingSystem.get(getClass().getClassLoader());
        logging.setLogLevel(null, LogLevel.DEBUG);
        try {
            assertThat(outcome(call("process_payment", "{'instruction':'Pay $5 for the zebra','idempotency_key':'k'}")))
                    .isEqualTo("succeeded yes");
        } finally {
            logging.setLogLevel(null, LogLevel.WARN);
        }

        assertThat(output.getAll()).contains("/mcp").doesNotContain("zebra", "shop-key");
        assertThat(model.requests().get(0).path("tools").toString())
                .contains("process_payment")
                .doesNotContain("idempotency_key", "get_circuits");
    }

    @ParameterizedTest
    @ValueSource(strings = {"''", "' '", "'null'"})
    void aPlaceholderForAnUnusedArgumentIsAbsentButNeverMakesAFullRefund(String unused) {
        Response paid = call(
                "process_payment",
                "{'idempotency_key':'k','amount':'5','currency':_,'payee':_,'instruction':_,'reference':_}"
                        .replace("_,", unused + ",")
                        .replace("_}", unused + "}"));
        String id = field(paid, "id");
        assertThat(outcome(paid)).isEqualTo("succeeded yes");
        assertThat(field(paid, "reference")).isNull();
        assertThat(field(call("process_payment", PAY), "replayed")).isEqualTo("true");
        assertThat(field(call("get_payment", "{'payment_id':'" + id + "','idempotency_key':" + unused + "}"), "id"))
                .isEqualTo(id);
        assertThat(field(call("find_payments", "{'status':" + unused + ",'payee':" + unused + "}"), "data/0/id"))
                .isEqualTo(id);

        Response refund =
                call("refund_payment", "{'idempotency_key':'r','payment_id':'" + id + "','amount':" + unused + "}");
        Response keyless = call("process_payment", "{'amount':'5','idempotency_key':" + unused + "}");

        assertThat(outcome(refund)).isEqualTo("invalid_request no");
        assertThat(field(refund, "detail")).startsWith("amount is empty");
        assertThat(shop.get("/payments/" + id).at("refunded")).isEqualTo("0.00");
        assertThat(outcome(keyless)).isEqualTo("idempotency_key_required no");
        assertThat(charges()).isOne();
    }

    @Test
    void aCommandStartsNoMcpServer(@TempDir Path folder) {
        try (ConfigurableApplicationContext command = new SpringApplicationBuilder(PaymentAgentApplication.class)
                .web(WebApplicationType.NONE)
                .run(
                        "--payments.data-dir=" + folder,
                        "--logging.level.root=warn",
                        "--spring.ai.openai.base-url=" + model.url())) {
            assertThat(command.getBeanNamesForType(McpStatelessSyncServer.class))
                    .isEmpty();
        }
        assertThat(service.bean(McpStatelessSyncServer.class).listTools()).hasSize(11);
    }

    private Response call(String tool, String arguments) {
        return send(shop, message(tool, arguments));
    }

    private static String message(String tool, String arguments) {
        return "{'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'" + tool + "','arguments':" + arguments
                + "}}";
    }

    private static Response send(Client client, String body) {
        return client.post("/mcp", body.replace('\'', '"'));
    }

    private static String field(Response response, String name) {
        return response.at("result/structuredContent/" + name);
    }

    /** The code of an error result or the status of any other, and whether money moved. */
    private static String outcome(Response response) {
        assertThat(response.at("result/isError")).as(response.body()).isNotNull();
        return field(response, response.at("result/isError").equals("true") ? "code" : "status") + " "
                + field(response, "charged");
    }

    private long charges() {
        return service.sandbox().status().charges();
    }
}
