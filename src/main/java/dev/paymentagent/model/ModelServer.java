package dev.paymentagent.model;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.util.Map;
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

    @Override
    public String toString() {
        return circuit;
    }
}
