package dev.paymentagent.agent;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.ModelSettings.TokenLimitField;
import dev.paymentagent.decision.ModelCall;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.springframework.ai.openai.OpenAiChatOptions;

/**
 * One configured model, and how to reach it.
 *
 * @param headers sent with every request. They include the API key
 */
record ModelServer(
        String circuit,
        URI baseUrl,
        Map<String, String> headers,
        OpenAiChatOptions options,
        TokenLimitField tokenLimitField,
        SettingNames settings) {

    /** The settings that an error message about this server points to. */
    record SettingNames(String baseUrl, String apiKey, String model, String reasoningEffort, String tokenLimitField) {}

    String model() {
        return requireNonNull(options.getModel());
    }

    /** The options that differ from call to call. */
    OpenAiChatOptions.Builder optionsFor(ModelCall call) {
        OpenAiChatOptions.Builder options =
                OpenAiChatOptions.builder().model(call.model()).timeout(call.timeout());
        // Servers reject the options about tools when no tool is offered.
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
