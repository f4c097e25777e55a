package dev.paymentagent.agent;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.ModelSettings.TokenLimitField;
import dev.paymentagent.decision.ModelCall;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.model.openai.autoconfigure.OpenAiChatProperties.Api;
import org.springframework.ai.openai.OpenAiChatOptions;
import org.springframework.ai.openai.responses.OpenAiResponsesChatOptions;

/**
 * One configured model, and how to reach it.
 *
 * @param headers sent with every request. They include the API key
 */
record ModelServer(
        String circuit,
        URI baseUrl,
        Api api,
        Map<String, String> headers,
        OpenAiChatOptions options,
        TokenLimitField tokenLimitField,
        SettingNames settings) {

    /** The settings that an error message about this server points to. */
    record SettingNames(
            String baseUrl, String apiKey, String model, String reasoningEffort, String tokenLimitField, String api) {}

    String model() {
        return requireNonNull(options.getModel());
    }

    /** The configured options that the Responses API also has. Tools that the server runs itself are never offered. */
    OpenAiResponsesChatOptions responsesOptions() {
        return OpenAiResponsesChatOptions.builder()
                .model(model())
                .reasoningEffort(options.getReasoningEffort())
                .temperature(options.getTemperature())
                .topP(options.getTopP())
                .extraBody(options.getExtraBody())
                .build();
    }

    /** The options that differ from call to call. Servers reject those about tools when no tool is offered. */
    ChatOptions.Builder<?> optionsFor(ModelCall call) {
        return api == Api.RESPONSES ? responsesOptionsFor(call) : completionOptionsFor(call);
    }

    private OpenAiResponsesChatOptions.Builder responsesOptionsFor(ModelCall call) {
        OpenAiResponsesChatOptions.Builder options =
                OpenAiResponsesChatOptions.builder().model(call.model()).timeout(call.timeout());
        if (!call.tools().isEmpty()) {
            options.toolChoice("auto").parallelToolCalls(false);
        }
        if (call.attachment() != null) {
            options.outputSchema(call.attachment().replySchema());
        }
        return options.maxOutputTokens(call.maxOutputTokens());
    }

    private OpenAiChatOptions.Builder completionOptionsFor(ModelCall call) {
        OpenAiChatOptions.Builder options =
                OpenAiChatOptions.builder().model(call.model()).timeout(call.timeout());

        if (!call.tools().isEmpty()) {
            options.toolChoice("auto").parallelToolCalls(false);
        }
        if (call.attachment() != null) {
            options.outputSchema(call.attachment().replySchema());
        }
        return tokenLimitField == TokenLimitField.MAX_TOKENS
                ? options.maxTokens(call.maxOutputTokens())
                : options.maxCompletionTokens(call.maxOutputTokens());
    }

    Map<String, Object> parameters() {
        Map<String, Object> set = new TreeMap<>();
        Optional.ofNullable(options.getTemperature()).ifPresent(value -> set.put("temperature", value));
        Optional.ofNullable(options.getTopP()).ifPresent(value -> set.put("top_p", value));
        Optional.ofNullable(options.getSeed()).ifPresent(value -> set.put("seed", value));
        Optional.ofNullable(options.getFrequencyPenalty()).ifPresent(value -> set.put("frequency_penalty", value));
        Optional.ofNullable(options.getPresencePenalty()).ifPresent(value -> set.put("presence_penalty", value));
        Optional.ofNullable(options.getReasoningEffort()).ifPresent(value -> set.put("reasoning_effort", value));
        return set;
    }

    /** Leaves the headers out. */
    @Override
    public String toString() {
        return circuit;
    }
}
