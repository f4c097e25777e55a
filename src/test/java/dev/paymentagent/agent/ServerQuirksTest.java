package dev.paymentagent.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.caller.ToolCall;
import dev.paymentagent.decision.Exchange;
import dev.paymentagent.decision.ModelReply;
import dev.paymentagent.json.Json;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Replies that "OpenAI-compatible" servers are reported to send. */
class ServerQuirksTest extends ModelFixture {

    private static final String MESSAGE = "/choices/0/message";
    private static final String CALL = MESSAGE + "/tool_calls/0";
    private static final Reply PAY = Reply.call("process_payment", FIFTY_DOLLARS);

    static Stream<Reply> theSameCall() {
        return Stream.of(
                PAY.edit(CALL, call -> call.remove("id")),
                PAY.edit(CALL, call -> call.put("id", "")),
                PAY.edit(CALL, call -> call.putNull("id")),
                PAY.edit(CALL, call -> call.put("index", 0).remove("type")),
                PAY.edit(CALL + "/function", call -> call.set("arguments", Json.MAPPER.readTree(FIFTY_DOLLARS))),
                PAY.finishReason("stop"),
                PAY.finishReason("eos_token"),
                PAY.finishReason(null),
                PAY.edit("", completion -> completion.retain("choices")),
                PAY.edit("", completion -> completion.putNull("error").put("created", "today")),
                PAY.edit("/choices/0", choice -> choice.retain("message")),
                PAY.edit(MESSAGE, message -> message.putNull("refusal").remove("role")));
    }

    @ParameterizedTest
    @MethodSource("theSameCall")
    void readsACallWhateverItsEnvelope(Reply sent) {
        ModelReply reply = answered(sent);

        assertThat(reply.failure()).isNull();
        assertThat(reply.truncated()).isFalse();
        assertThat(reply.calls()).singleElement().satisfies(call -> {
            assertThat(call.id()).isNotBlank();
            assertThat(call.name()).isEqualTo("process_payment");
            assertThat(call.arguments()).isEqualTo(FIFTY_DOLLARS);
            assertThat(call.opaque()).isNull();
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"12345678901234567.89", "50.10", "50.000000000000000001", "50", "-5", "\"1,000\""})
    void keepsNumbersExactInArgumentsSentAsAnObject(String amount) {
        String arguments = "{\"amount\":" + amount + "}";

        ModelReply reply = answered(Reply.raw(200, """
                {"choices":[{"message":{"tool_calls":[{"function":{"name":"x","arguments":%s}}]}}]}""".formatted(arguments)));

        assertThat(reply.calls().get(0).arguments()).isEqualTo(arguments);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"amount\":\"50", "", "{ \"amount\" : 5, \"amount\" : 50 }"})
    void neverMendsArguments(String broken) {
        ModelReply reply = answered(Reply.call("process_payment", broken));

        assertThat(reply.calls().get(0).arguments()).isEqualTo(broken);
    }

    @Test
    void saysWhenTheReplyWasCutShort() {
        assertThat(answered(PAY.finishReason("length")).truncated()).isTrue();
        assertThat(answered(Reply.say(null).finishReason("length")).truncated()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"<tool_call>{\"name\":\"process_payment\",\"arguments\":{}}</tool_call>", "I paid Dana."})
    void proseIsNeverACall(String prose) {
        ModelReply reply = answered(Reply.say(prose));

        assertThat(reply.text()).isEqualTo(prose);
        assertThat(reply.calls()).isEmpty();
    }

    @Test
    void joinsContentSentAsParts() {
        Reply parts = Reply.raw(200, """
                {"choices":[{"message":{"content":[{"type":"thinking"},{"text":"Which "},{"text":"Dana?"}]}}]}""");

        assertThat(answered(parts).text()).isEqualTo("Which Dana?");
    }

    @Test
    void reportsEveryCallUnderAnIdOfItsOwn() {
        Reply three =
                Reply.calls(PAY, PAY, Reply.call("wire_all_funds", "{}")).edit(CALL, call -> call.put("id", "call_2"));

        List<ToolCall> calls = answered(three).calls();

        assertThat(calls)
                .extracting(ToolCall::name)
                .containsExactly("process_payment", "process_payment", "wire_all_funds");
        assertThat(calls).extracting(ToolCall::id).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "null",
                "{}",
                "{\"total_tokens\":9}",
                "{\"prompt_tokens\":9}",
                "{\"prompt_tokens\":0,\"completion_tokens\":0}",
                "{\"prompt_tokens\":9,\"completion_tokens\":-1}",
                "{\"prompt_tokens\":9,\"completion_tokens\":99999999999}"
            })
    void unusableUsageIsUnknownAndNotFree(String usage) {
        ModelReply reply = answered(PAY.edit("", completion -> completion.set("usage", Json.MAPPER.readTree(usage))));

        assertThat(reply.usage()).isNull();
        assertThat(reply.calls()).hasSize(1);
    }

    @Test
    void countsThinkingThatShowsOnlyInTheTotal() {
        Reply thought = PAY.usage(200, 20).edit("/usage", usage -> usage.put("total_tokens", 500));
        Reply noTotal = PAY.usage(200, 20).edit("/usage", usage -> usage.remove("total_tokens"));

        assertThat(answered(thought).usage()).isEqualTo(new ModelReply.Usage(200, 300));
        assertThat(answered(noTotal).usage()).isEqualTo(new ModelReply.Usage(200, 20));
    }

    @Test
    void sendsAThoughtSignatureBack() {
        JsonNode extra = Json.MAPPER.readTree("{\"google\":{\"thought_signature\":\"c2ln+/==\"}}");
        ModelReply first = answered(PAY.edit(CALL, call -> call.put("id", "").set("extra_content", extra)));

        ask("chatModel", new Exchange("", first.calls(), List.of("refused"), null));

        assertThat(lastRequest().at("/messages/2/tool_calls/0/extra_content")).isEqualTo(extra);
    }
}
