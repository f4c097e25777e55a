package dev.paymentagent.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.decision.Exchange;
import dev.paymentagent.decision.ModelReply;
import dev.paymentagent.decision.ModelReply.Cause;
import dev.paymentagent.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/**
 * The recording is what Ollama 0.24 replied with SmolLM2-1.7B, without its echo of our prompt and tools. The other replies are
 * edits of it, after OpenAI's API reference.
 */
class ResponsesApiTest extends ModelFixture {

    private Reply recorded;

    @BeforeEach
    void useResponses() throws IOException {
        settings.setProperty("spring.ai.openai.chat.api", "responses");
        recorded = Reply.raw(200, Files.readString(Path.of("src/test/resources/model-replies/ollama-response.json")));
    }

    @Test
    void aCallIsReadWithItsUsageAndTheServerIsToldToStoreNothing() {
        ModelReply reply = answered(recorded);

        assertThat(reply.calls()).singleElement().satisfies(call -> {
            assertThat(call.name()).isEqualTo("process_payment");
            assertThat(call.arguments()).isEqualTo("{\"amount\":\"50.00\",\"currency\":\"USD\",\"payee\":\"\"}");
        });
        assertThat(reply.truncated()).isFalse();
        assertThat(reply.usage().outputTokens()).isPositive();
        assertThat(model.httpRequests().get(0).path()).isEqualTo("/v1/responses");
        assertThat(lastRequest().path("store").toString()).isEqualTo("false");
        assertThat(lastRequest().path("max_output_tokens").asInt()).isEqualTo(400);
        assertThat(lastRequest().path("tools").findValuesAsString("name")).contains("process_payment");
    }

    @Test
    void aLaterTurnSendsTheCallAndItsResult() {
        ModelReply first = answered(recorded);

        ask("chatModel", new Exchange("", first.calls(), List.of("none"), null));

        JsonNode input = lastRequest().path("input");
        assertThat(input.valueStream().map(item -> item.path("type").asString()))
                .containsExactly("message", "function_call", "function_call_output");
        assertThat(input.findValuesAsString("call_id"))
                .containsExactly(first.calls().get(0).id(), first.calls().get(0).id());
        assertThat(input.at("/2/output").asString()).isEqualTo("none");
    }

    @Test
    void aReplyThatRanOutOfTokensIsMarkedAsCutShort() {
        assertThat(answered(incomplete("max_output_tokens")).truncated()).isTrue();
    }

    @Test
    void aFilterAndARefusalAreNotOutages() {
        Reply refusal = recorded.edit("", response -> response.set("output", Json.MAPPER.readTree("""
                [{"id":"m","type":"message","status":"completed","role":"assistant","content":[{"type":"refusal","refusal":"No."}]}]""")));

        assertThat(answered(incomplete("content_filter")).failure().cause()).isEqualTo(Cause.FILTERED);
        assertThat(answered(refusal).failure().cause()).isEqualTo(Cause.FILTERED);
    }

    @Test
    void anErrorInsideASuccessIsAFailure() {
        Reply failed = recorded.edit(
                "",
                response -> response.put("status", "failed")
                        .putObject("error")
                        .put("code", "server_error")
                        .put("message", "It broke."));

        assertThat(answered(failed).failure().cause()).isEqualTo(Cause.SERVER_ERROR);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "[]", "not JSON", "{\"status\":\"completed\",\"output\":7}"})
    void aReplyOfAnotherShapeIsMalformed(String body) {
        assertThat(answered(Reply.raw(200, body)).failure().cause()).isEqualTo(Cause.MALFORMED);
    }

    private Reply incomplete(String reason) {
        return recorded.edit(
                "",
                response -> response.put("status", "incomplete")
                        .putObject("incomplete_details")
                        .put("reason", reason));
    }
}
