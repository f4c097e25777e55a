package dev.paymentagent.agent.springai;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.springframework.ai.openai.OpenAiChatOptions;

/**
 * One configured model and the way to reach it.
 *
 * @param headers sent with every request, the key among them
 */
record ModelServer(
        String circuit,
        URI baseUrl,
        Map<String, String> headers,
        OpenAiChatOptions options,
        TokenLimitField tokenLimitField,
        SettingNames settings) {

    enum TokenLimitField {
        MAX_COMPLETION_TOKENS,
        MAX_TOKENS
    }

    /** What an operator must change when this server objects. */
    record SettingNames(String baseUrl, String apiKey, String model, String reasoningEffort, String tokenLimitField) {}

    String model() {
        return requireNonNull(options.getModel());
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

    @Override
    public String toString() {
        return circuit;
    }
}
