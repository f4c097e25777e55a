package dev.paymentagent.agent;

import dev.paymentagent.caller.Tool;
import dev.paymentagent.caller.ToolArguments;
import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.decision.ModelCall;
import dev.paymentagent.decision.ModelReply;
import dev.paymentagent.json.Json;
import dev.paymentagent.remote.HttpResult;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.model.openai.autoconfigure.OpenAiChatProperties.Api;
import org.springframework.ai.openai.OpenAiChatOptions;

/** Sends one call through Spring AI and the OpenAI SDK to a fixed reply in memory. Their first call takes seconds. */
public final class ModelWarmUp {
    private static final String REPLY = """
         {"choices": [{"finish_reason": "tool_calls", "message": {"tool_calls": [
           {"id": "1", "function": {"name": "process_payment", "arguments": "{\\"amount\\": \\"1\\", \\"currency\\": \\"USD\\"}"}}]}}],
          "usage": {"prompt_tokens": 1, "completion_tokens": 1}}""";

    private ModelWarmUp() {}

    public static void run() {
        ModelServer server = new ModelServer(
                CircuitSnapshot.CHAT_MODEL,
                URI.create("http://unused.invalid"),
                Api.CHAT_COMPLETIONS,
                Map.of(),
                OpenAiChatOptions.builder().model("unused").build(),
                ModelSettings.TokenLimitField.MAX_TOKENS,
                ModelConfiguration.FIRST);
        HttpResult reply = new HttpResult.Reply(200, HttpHeaders.of(Map.of(), (name, value) -> true), REPLY);
        ChatClient chat = ChatClient.create(ModelTransport.chatModel(server, (request, timeout) -> reply));
        ModelCall call = new ModelCall(
                server.circuit(),
                server.model(),
                "",
                "Warm up.",
                "Pay 1.",
                List.of(),
                List.of(Tool.values()),
                1,
                Duration.ZERO,
                Duration.ofMinutes(1));
        ModelReply answer = new ChatModelClient(List.of(new ChatModelClient.Connection(server, chat))).ask(call);
        ToolArguments.bind(answer.calls().get(0), Tool.ProcessPayment.class);
        Json.write(List.of(call, answer));
    }
}
