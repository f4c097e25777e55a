package dev.paymentagent.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.caller.Tool;
import dev.paymentagent.caller.ToolCall;
import dev.paymentagent.decision.Exchange;
import dev.paymentagent.decision.ModelCall;
import dev.paymentagent.decision.ModelReply;
import dev.paymentagent.decision.ModelReply.Cause;
import dev.paymentagent.json.Json;
import dev.paymentagent.remote.LoopbackServer.Delivery;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ChatModelClientTest extends ModelFixture {

    @Test
    void reportsTheChosenToolAfterOneRequest() {
        ModelReply reply = answered(Reply.call("process_payment", FIFTY_DOLLARS).usage(310, 25));

        ToolCall chosen = new ToolCall("call_1", "process_payment", FIFTY_DOLLARS, null);
        assertThat(reply).isEqualTo(new ModelReply("", List.of(chosen), new ModelReply.Usage(310, 25), false, null));
    }

    @Test
    void offersEachToolAsDefinedAndForcesNone() {
        answered(Reply.say("Hello"));

        JsonNode request = lastRequest();
        assertThat(request.propertyNames())
                .containsExactlyInAnyOrder(
                        "model",
                        "messages",
                        "tools",
                        "tool_choice",
                        "parallel_tool_calls",
                        "max_completion_tokens",
                        "reasoning_effort");
        assertThat(request.get("tool_choice").asString()).isEqualTo("auto");
        assertThat(request.get("parallel_tool_calls").asBoolean()).isFalse();
        assertThat(request.get("max_completion_tokens").asInt()).isEqualTo(400);
        for (Tool tool : Tool.values()) {
            JsonNode offered = request.get("tools").get(tool.ordinal()).get("function");
            assertThat(offered.get("name").asString()).isEqualTo(tool.toolName());
            assertThat(offered.get("parameters")).isEqualTo(Json.MAPPER.readTree(tool.schema()));
            assertThat(offered.path("strict").asBoolean(false)).isFalse();
        }
    }

    @Test
    void carriesNeitherToolsNorMessagesIntoTheNextCall() {
        model.then(Reply.say("{}"));
        ChatModelClient agent = client(settings);

        agent.ask(call("first", List.of(Tool.ASK_USER), PATIENT));
        assertThat(lastRequest().get("tools")).hasSize(1);
        agent.ask(call("second", List.of(), PATIENT));

        assertThat(lastRequest().propertyNames())
                .containsExactlyInAnyOrder("model", "messages", "max_completion_tokens", "reasoning_effort");
        assertThat(lastRequest().findValuesAsString("content")).containsExactly("You pay.", "second");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Pay {payee} {$50", "${HOME} <x> %s \\n \"}]", "Zahle 50 € an 李 \uD83D\uDE00\nnow"})
    void sendsTheUsersTextUnchanged(String text) {
        model.then(Reply.say(text));

        ModelReply reply = client(settings).ask(call(text, List.of(), PATIENT));

        assertThat(lastRequest().at("/messages/1/content").asString()).isEqualTo(text);
        assertThat(reply.text()).isEqualTo(text);
    }

    @Test
    void showsEarlierTurnsInAFormThatServersAccept() {
        model.then(Reply.say("ok"));
        List<ToolCall> calls = List.of(
                new ToolCall("a", "find_payments", "{\"payee\":\"Dana\"}", null),
                new ToolCall("b", "process_payment", "{\"amount\":\"5", null));

        ask(
                "chatModel",
                new Exchange("", calls, List.of("none", "not JSON"), null),
                new Exchange("", List.of(), List.of("Call a tool."), null));

        assertThat(lastRequest().get("messages")).isEqualTo(Json.MAPPER.readTree("""
                [{"role":"system","content":"You pay."},
                 {"role":"user","content":"Pay Dana $50"},
                 {"role":"assistant","tool_calls":[
                   {"id":"a","type":"function","function":{"name":"find_payments","arguments":"{\\"payee\\":\\"Dana\\"}"}},
                   {"id":"b","type":"function","function":{"name":"process_payment","arguments":"{}"}}]},
                 {"role":"tool","tool_call_id":"a","content":"none"},
                 {"role":"tool","tool_call_id":"b","content":"not JSON"},
                 {"role":"assistant","content":"(no answer)"},
                 {"role":"user","content":"Call a tool."}]"""));
    }

    @ParameterizedTest
    @EnumSource(names = {"HANG", "TRICKLE"})
    void givesUpAtTheDeadline(Delivery delivery) {
        model.then(Reply.pay("50", "USD").by(delivery));

        ModelReply reply = client(settings).ask(call(INSTRUCTION, List.of(), Duration.ofMillis(300)));

        assertThat(reply.failure().cause()).isEqualTo(Cause.TIMEOUT);
    }

    @Test
    void sendsNothingWhenNoTimeIsLeft() {
        ModelReply reply = client(settings).ask(call(INSTRUCTION, List.of(), Duration.ZERO));

        assertThat(reply.failure().cause()).isEqualTo(Cause.TIMEOUT);
        assertThat(model.count()).isZero();
    }

    @Test
    void doesNotSendAgainWhenAPooledConnectionDrops() {
        model.then(Reply.say("first"), Reply.say("").by(Delivery.DROP), Reply.say("sent again"));
        ChatModelClient agent = client(settings);
        ModelCall call = call(INSTRUCTION, List.of(), PATIENT);

        assertThat(agent.ask(call).text()).isEqualTo("first");
        assertThat(agent.ask(call).failure().cause()).isEqualTo(Cause.UNREACHABLE);
        assertThat(model.count()).isEqualTo(2);
    }

    @Test
    void refusesAnOversizedReply() {
        assertThat(answered(Reply.say("x".repeat(1 << 20))).failure().cause()).isEqualTo(Cause.MALFORMED);
    }

    @Test
    void holdsAThousandCallsAtOnceAndGivesEachItsOwnAnswer() throws Exception {
        int callers = 1000;
        Phaser allArrived = new Phaser(callers);
        model.answerWith(request -> {
            allArrived.arriveAndAwaitAdvance();
            return Reply.say(request.at("/messages/1/content").asString());
        });
        ChatModelClient agent = client(settings);
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            List<Future<ModelReply>> replies = IntStream.range(0, callers)
                    .mapToObj(n -> threads.submit(() -> agent.ask(call("caller " + n, List.of(), PATIENT))))
                    .toList();
            for (int n = 0; n < callers; n++) {
                assertThat(replies.get(n).get().text()).isEqualTo("caller " + n);
            }
        } finally {
            allArrived.forceTermination();
            threads.shutdownNow();
        }
    }
}
