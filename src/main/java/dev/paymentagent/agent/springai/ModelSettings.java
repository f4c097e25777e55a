package dev.paymentagent.agent.springai;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.springframework.util.StringUtils.hasText;

import dev.paymentagent.agent.springai.ModelServer.SettingNames;
import dev.paymentagent.agent.springai.ModelServer.TokenLimitField;
import dev.paymentagent.circuit.state.CircuitSnapshot;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.http.HttpSettings;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.model.openai.autoconfigure.AbstractOpenAiProperties;
import org.springframework.ai.model.openai.autoconfigure.OpenAiAutoConfigurationUtil;
import org.springframework.ai.model.openai.autoconfigure.OpenAiChatProperties;
import org.springframework.ai.openai.OpenAiChatOptions;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** Reads the first model from Spring AI's own settings, and the second from ours. */
final class ModelSettings {

    private static final String OPENAI_URL = "https://api.openai.com/v1";
    private static final SettingNames FIRST = new SettingNames(
            "spring.ai.openai.base-url",
            "spring.ai.openai.api-key",
            "spring.ai.openai.chat.model",
            "spring.ai.openai.chat.reasoning-effort",
            "payments.agent.token-limit-field");
    private static final SettingNames SECOND = new SettingNames(
            "payments.agent.fallback-model.base-url",
            "payments.agent.fallback-model.api-key",
            "payments.agent.fallback-model.name",
            "payments.agent.fallback-model.reasoning-effort",
            "payments.agent.fallback-model.token-limit-field");

    private final Environment environment;
    private final Binder binder;

    private ModelSettings(Environment environment) {
        this.environment = environment;
        this.binder = Binder.get(environment);
    }

    /** In order of preference. */
    static List<ModelServer> read(Environment environment) {
        ModelSettings settings = new ModelSettings(environment);
        ModelServer first = settings.first();
        if (!hasText(settings.text(SECOND.model()))) {
            SettingException.require(
                    !hasText(settings.text(SECOND.baseUrl()) + settings.text(SECOND.apiKey())),
                    SECOND.model() + " must be set when the fallback model has an address or a key");
            return first == null ? List.of() : List.of(first);
        }
        if (first == null) {
            throw new SettingException(
                    "%s needs a first model: set %s or %s".formatted(SECOND.model(), FIRST.apiKey(), FIRST.baseUrl()));
        }
        return List.of(first, settings.second(first));
    }

    private @Nullable ModelServer first() {
        OpenAiChatProperties chat = binder.bindOrCreate("spring.ai.openai.chat", OpenAiChatProperties.class);
        AbstractOpenAiProperties connection = OpenAiAutoConfigurationUtil.resolveCommonProperties(
                binder.bindOrCreate("spring.ai.openai", AbstractOpenAiProperties.class), chat);
        // A setting that is present but empty hides the variable, which is how to run with no model on any machine.
        String key = requireNonNullElse(connection.getApiKey(), environment.getProperty("OPENAI_API_KEY", ""));
        String url = requireNonNullElse(connection.getBaseUrl(), environment.getProperty("OPENAI_BASE_URL", ""));
        if (!hasText(key) && !hasText(url)) {
            return null;
        }
        Map<String, String> headers = customHeaders(connection);
        if (hasText(key)) {
            headers.put("Authorization", HttpSettings.bearer(FIRST.apiKey(), key));
        }
        String model = Stream.of(
                        text(FIRST.model()),
                        text("spring.ai.openai.chat.options.model"),
                        text("spring.ai.openai.model"))
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse(DefaultModel.NAME);
        OpenAiChatOptions configured = chat.toOptions();
        OpenAiChatOptions options = configured
                .mutate()
                .model(model)
                .reasoningEffort(DefaultModel.reasoningEffort(model, configured.getReasoningEffort()))
                // The run decides these for each call, and wants one answer.
                .maxTokens(null)
                .maxCompletionTokens(null)
                .toolChoice(null)
                .parallelToolCalls(null)
                .n(null)
                .build();
        return new ModelServer(
                CircuitSnapshot.CHAT_MODEL,
                baseUrl(FIRST, hasText(url) ? url : OPENAI_URL),
                headers,
                options,
                tokenLimitField(FIRST, TokenLimitField.MAX_COMPLETION_TOKENS),
                FIRST);
    }

    private ModelServer second(ModelServer first) {
        URI url = hasText(text(SECOND.baseUrl())) ? baseUrl(SECOND, text(SECOND.baseUrl())) : first.baseUrl();
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        if (url.equals(first.baseUrl())) {
            headers.putAll(first.headers());
        }
        if (hasText(text(SECOND.apiKey()))) {
            headers.put("Authorization", HttpSettings.bearer(SECOND.apiKey(), text(SECOND.apiKey())));
        }
        // The first model's options stay behind: another model may reject them.
        String effort = binder.bind(SECOND.reasoningEffort(), String.class).orElse(null);
        OpenAiChatOptions options = OpenAiChatOptions.builder()
                .model(text(SECOND.model()))
                .reasoningEffort(DefaultModel.reasoningEffort(text(SECOND.model()), effort))
                .build();
        return new ModelServer(
                CircuitSnapshot.FALLBACK_MODEL,
                url,
                headers,
                options,
                tokenLimitField(SECOND, first.tokenLimitField()),
                SECOND);
    }

    private static URI baseUrl(SettingNames names, String text) {
        URI url = HttpSettings.address(names.baseUrl(), text);
        return url.getRawPath().isEmpty() ? HttpSettings.below(url, "/v1") : url;
    }

    private static Map<String, String> customHeaders(AbstractOpenAiProperties connection) {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.putAll(connection.getCustomHeaders());
        if (hasText(connection.getOrganizationId())) {
            headers.put("OpenAI-Organization", connection.getOrganizationId());
        }
        try {
            headers.forEach(HttpRequest.newBuilder()::header);
        } catch (IllegalArgumentException unsendable) {
            throw new SettingException(
                    "spring.ai.openai.custom-headers or .organization-id holds a header that cannot be sent");
        }
        return headers;
    }

    private TokenLimitField tokenLimitField(SettingNames names, TokenLimitField usual) {
        String field = text(names.tokenLimitField());
        try {
            return hasText(field) ? EnumNames.parse(TokenLimitField.class, names.tokenLimitField(), field) : usual;
        } catch (InvalidInputException unknown) {
            throw new SettingException(requireNonNull(unknown.getMessage()));
        }
    }

    private String text(String setting) {
        return binder.bind(setting, String.class).orElseGet(() -> "").strip();
    }
}
