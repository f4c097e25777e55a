package dev.paymentagent.agent;

import static org.springframework.util.StringUtils.hasText;

import dev.paymentagent.payment.SettingException;
import java.net.URI;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.model.openai.autoconfigure.OpenAiChatProperties.Api;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The model settings that Spring AI has no property for. The first model is set under {@code spring.ai.openai}.
 *
 * @param tokenLimitField the name under which the server takes the limit on output tokens. Null for the usual one
 */
@ConfigurationProperties("payments.agent")
public record ModelSettings(
        @Nullable TokenLimitField tokenLimitField,
        @DefaultValue FallbackModel fallbackModel) {

    public enum TokenLimitField {
        MAX_COMPLETION_TOKENS,
        MAX_TOKENS;

        private static final Pattern OPENAI_HOST = Pattern.compile("(.*\\.)?(api\\.openai|openai\\.azure)\\.com");
        private static final Pattern OPENAI_MODEL = Pattern.compile("(.*/)?(gpt-[5-9]|o[1-9]).*");

        /** OpenAI's newer models refuse {@code max_tokens}. Ollama reads nothing else, and does not say so. */
        static TokenLimitField usualFor(URI server, String model) {
            return OPENAI_HOST.matcher(server.getHost()).matches()
                            || OPENAI_MODEL.matcher(model).matches()
                    ? MAX_COMPLETION_TOKENS
                    : MAX_TOKENS;
        }
    }

    /** A second model, asked when the first gives no answer. With no address, it is on the first model's server. */
    public record FallbackModel(
            @DefaultValue("") String name,
            @DefaultValue("") String baseUrl,
            @DefaultValue("") String apiKey,
            @Nullable String reasoningEffort,
            @Nullable Api api,
            @Nullable TokenLimitField tokenLimitField) {

        public FallbackModel {
            SettingException.require(
                    hasText(name) || !hasText(baseUrl + apiKey),
                    "payments.agent.fallback-model.name must be set when the fallback model has an address or a key");
        }

        /** Leaves the key out. */
        @Override
        public String toString() {
            return name;
        }
    }
}
