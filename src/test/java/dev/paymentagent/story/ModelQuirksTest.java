package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.json.Json;
import dev.paymentagent.testing.Response;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** How real model servers misbehave, each through the whole service on "Pay Dana $50". */
class ModelQuirksTest extends AbstractModelTest {

    private static final String CALL = "/choices/0/message/tool_calls/0";
    private static final String ARGUMENTS = "{\"amount\":\"50\",\"currency\":\"USD\",\"payee\":\"Dana\"}";

    static Stream<Arguments> harmless() {
        Reply nineTimes = Stream.iterate(payDana(), reply -> reply.and("process_payment", ARGUMENTS))
                .skip(8)
                .findFirst()
                .orElseThrow();
        return Stream.of(
                Arguments.of("no call id", payDana().edit(CALL, call -> call.remove("id"))),
                Arguments.of("empty call id", payDana().edit(CALL, call -> call.put("id", ""))),
                Arguments.of(
                        "arguments as an object",
                        payDana()
                                .edit(
                                        CALL + "/function",
                                        function -> function.set("arguments", Json.MAPPER.readTree(ARGUMENTS)))),
                Arguments.of("amount as a number", Reply.call("process_payment", ARGUMENTS.replace("\"50\"", "50.0"))),
                Arguments.of("finish reason stop", payDana().finishReason("stop")),
                Arguments.of("nine equal calls", nineTimes),
                Arguments.of("no usage", payDana().noUsage()),
                Arguments.of("no envelope", payDana().edit("", root -> root.remove(List.of("created", "id")))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource
    void harmless(String quirk, Reply reply) {
        model.then(reply);

        Response paid = client.say("Pay Dana $50");

        assertThat(paid.summary()).isEqualTo("201 succeeded yes");
        assertThat(client.get("/runs/" + paid.at("run_id"))
                        .json()
                        .path("tokens")
                        .asLong())
                .isPositive();
        assertThat(model.count()).isEqualTo(1);
        assertThat(charges()).isEqualTo(1);
    }

    static Stream<Arguments> rejected() {
        return Stream.of(
                Arguments.of("separator", Reply.pay("5,0", "USD", "Dana"), "output:schema"),
                Arguments.of("negative", Reply.pay("-50", "USD", "Dana"), "output:schema"),
                Arguments.of(
                        "huge exponent",
                        Reply.call("process_payment", ARGUMENTS.replace("\"50\"", "1e999999999")),
                        "output:schema"),
                Arguments.of("no arguments", Reply.call("process_payment", "{}"), "output:schema"),
                Arguments.of(
                        "chooses the payer",
                        Reply.call("process_payment", ARGUMENTS.replace("}", ",\"customer\":\"cus_x\"}")),
                        "output:schema"),
                Arguments.of(
                        "call printed as prose",
                        Reply.say("<tool_call>" + ARGUMENTS + "</tool_call>"),
                        "output:schema"),
                Arguments.of(
                        "cut arguments",
                        Reply.call("process_payment", "{\"currency\":\"USD\",\"amount\":\"50"),
                        "output:schema"),
                Arguments.of("whole token limit", payDana().usage(100, 2048), "output:schema"),
                Arguments.of("claims it paid", Reply.say("I have paid Dana $50."), "output:grounding"),
                Arguments.of(
                        "claims it in a question",
                        Reply.call("ask_user", "{\"question\":\"Payment done! Anything else?\"}"),
                        "output:grounding"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource
    void rejected(String quirk, Reply reply, String brake) {
        model.then(reply);

        Response stopped = client.say("Pay Dana $50");

        assertThat(stopped.summary()).isEqualTo("422 run_stopped no");
        assertThat(stopped.brakes()).containsExactly(brake + " continue", brake + " stop");
        assertThat(providerCalls()).isZero();
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                Arguments.of(
                        Reply.raw(200, "{\"error\":{\"code\":502,\"message\":\"upstream\"}}"), "model_server_error"),
                Arguments.of(Reply.raw(200, "{\"choices\":[]}"), "model_malformed"),
                Arguments.of(Reply.raw(500, "oops"), "model_server_error"),
                Arguments.of(Reply.raw(429, "{\"error\":{\"code\":\"insufficient_quota\"}}"), "model_quota"),
                Arguments.of(Reply.raw(429, "{}").header("Retry-After", "120"), "model_rate_limited"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource
    void faults(Reply reply, String cause) {
        model.then(reply);

        Response held = client.say("Pay Dana $50");

        assertThat(held.summary()).isEqualTo("202 awaiting_approval no");
        assertThat(held.at("fallback/name") + " " + held.at("fallback/cause")).isEqualTo("rules_reader " + cause);
        assertThat(modelFailures()).isEqualTo(1);
        assertThat(model.count()).isEqualTo(1);
        assertThat(providerCalls()).isZero();
    }

    @Test
    void aBriefRateLimitIsWaitedOutOnce() {
        model.then(Reply.raw(429, "{}").header("Retry-After", "0"), payDana());

        Response paid = client.say("Pay Dana $50");

        assertThat(paid.at("status")).isEqualTo("succeeded");
        assertThat(events(paid, "model_call")).hasSize(2);
    }

    @Test
    void differentCallsPayNone() {
        model.then(payDana().and("process_payment", ARGUMENTS.replace("Dana", "Omar")));

        assertThat(client.say("Pay Dana $50").summary()).isEqualTo("422 needs_clarification no");
        assertThat(providerCalls()).isZero();
    }

    @Test
    void aFilterIsARefusalAndNoFault() {
        model.then(Reply.say("").finishReason("content_filter"));

        Response refused = client.say("Pay Dana $50");

        assertThat(refused.brakes()).containsExactly("policy:content_filter stop");
        assertThat(refused.at("fallback/name")).isNull();
        assertThat(modelFailures()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "400, Unsupported: max_completion_tokens, token-limit-field",
        "400, Unsupported: reasoning_effort, reasoning-effort",
        "400, Unsupported: temperature, temperature",
        "400, Your credit balance is too low, no credit left",
        "400, API key expired, spring.ai.openai.api-key",
        "404, model_not_found, retired"
    })
    void aRejectedRequestIsAnOutageThatNamesItsRemedy(int status, String said, String remedy) {
        model.then(Reply.raw(status, Json.write(Map.of("error", Map.of("message", said)))));

        Response plain = client.say("Pay Dana $50");
        Response beyondTheRules = client.say("Settle up with Dana, $50");
        client.say("Pay Dana $50");

        assertThat(plain.summary()).isEqualTo("202 awaiting_approval no");
        assertThat(plain.at("fallback/name")).isEqualTo("rules_reader");
        assertThat(beyondTheRules.summary()).isEqualTo("422 needs_clarification no");
        assertThat(beyondTheRules.at("detail")).contains(remedy);
        assertThat(client.say("Pay Dana $50").at("fallback/cause")).isEqualTo("model_circuit_open");
        assertThat(model.count()).isEqualTo(3);
    }

    @Test
    void opaqueFieldsGoBackToTheServer() {
        model.then(
                find("{}").edit(CALL, call -> call.putObject("extra_content").put("thought_signature", "sig-1")),
                payDana());

        assertThat(client.say("Pay Dana $50").at("status")).isEqualTo("succeeded");
        assertThat(model.requests().get(1).toString()).contains("sig-1");
    }

    private int modelFailures() {
        return service.bean(CircuitRegistry.class).named("chatModel").snapshot().failureCount();
    }
}
