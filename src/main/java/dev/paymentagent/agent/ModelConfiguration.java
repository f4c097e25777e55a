package dev.paymentagent.agent;

import static java.util.Objects.requireNonNullElse;
import static org.springframework.util.StringUtils.hasText;

import dev.paymentagent.agent.ModelServer.SettingNames;
import dev.paymentagent.agent.ModelSettings.TokenLimitField;
import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.remote.HttpSettings;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.model.openai.autoconfigure.AbstractOpenAiProperties;
import org.springframework.ai.model.openai.autoconfigure.OpenAiAutoConfigurationUtil;
import org.springframework.ai.model.openai.autoconfigure.OpenAiChatProperties;
import org.springframework.ai.model.openai.autoconfigure.OpenAiChatProperties.Api;
import org.springframework.ai.model.openai.autoconfigure.OpenAiCommonProperties;
import org.springframework.ai.openai.OpenAiChatOptions;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Builds a Spring AI client for each configured model. Unlike Spring AI's own configuration, it allows for none. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties({OpenAiCommonProperties.class, OpenAiChatProperties.class, ModelSettings.class})
public class ModelConfiguration {

    private static final String OPENAI_URL = "https://api.openai.com/v1";

    /** Spring AI's own default may name a retired model. docs/models.md gives the source and date of this choice. */
    private static final String DEFAULT_MODEL = "gpt-6-luna";

    static final SettingNames FIRST = new SettingNames(
            "spring.ai.openai.base-url",
            "spring.ai.openai.api-key",
            "spring.ai.openai.chat.model",
            "spring.ai.openai.chat.reasoning-effort",
            "payments.agent.token-limit-field",
            "spring.ai.openai.chat.api");
    private static final SettingNames FALLBACK = new SettingNames(
            "payments.agent.fallback-model.base-url",
            "payments.agent.fallback-model.api-key",
            "payments.agent.fallback-model.name",
            "payments.agent.fallback-model.reasoning-effort",
            "payments.agent.fallback-model.token-limit-field",
            "payments.agent.fallback-model.api");

    @Bean
    public static ChatModelClient chatModelClient(
            OpenAiCommonProperties common, OpenAiChatProperties chat, ModelSettings settings) {
        return new ChatModelClient(servers(common, chat, settings).stream()
                .map(server ->
                        new ChatModelClient.Connection(server, ChatClient.create(ModelTransport.chatModel(server))))
                .toList());
    }

    /** In order of preference. */
    static List<ModelServer> servers(OpenAiCommonProperties common, OpenAiChatProperties chat, ModelSettings settings) {
        AbstractOpenAiProperties openAi = OpenAiAutoConfigurationUtil.resolveCommonProperties(common, chat);
        boolean hasFallback = hasText(settings.fallbackModel().name());
        if (!hasText(openAi.getApiKey()) && !hasText(openAi.getBaseUrl())) {
            SettingException.require(
                    !hasFallback,
                    "%s needs a first model: set %s or %s"
                            .formatted(FALLBACK.model(), FIRST.apiKey(), FIRST.baseUrl()));
            return List.of();
        }
        ModelServer first = first(openAi, chat, settings);
        return hasFallback ? List.of(first, fallback(settings, first)) : List.of(first);
    }

    private static ModelServer first(
            AbstractOpenAiProperties openAi, OpenAiChatProperties chat, ModelSettings settings) {
        OpenAiChatOptions configured = chat.toOptions();
        URI url = baseUrl(FIRST, hasText(openAi.getBaseUrl()) ? openAi.getBaseUrl() : OPENAI_URL);
        String model = hasText(openAi.getModel()) ? openAi.getModel().strip() : DEFAULT_MODEL;
        OpenAiChatOptions options = configured
                .mutate()
                .model(model)
                .reasoningEffort(reasoningEffort(model, configured.getReasoningEffort()))
                // The run sets these for each call, and it wants one answer.
                .maxTokens(null)
                .maxCompletionTokens(null)
                .toolChoice(null)
                .parallelToolCalls(null)
                .n(null)
                .build();
        Map<String, String> headers = withKey(customHeaders(openAi), FIRST, openAi.getApiKey());
        TokenLimitField limitField =
                requireNonNullElse(settings.tokenLimitField(), TokenLimitField.usualFor(url, model));
        return new ModelServer(CircuitSnapshot.CHAT_MODEL, url, chat.getApi(), headers, options, limitField, FIRST);
    }

    /** The first model's headers and protocol apply only to the same server. Its options are not shared, since another model may reject them. */
    private static ModelServer fallback(ModelSettings all, ModelServer first) {
        ModelSettings.FallbackModel settings = all.fallbackModel();
        URI url = hasText(settings.baseUrl()) ? baseUrl(FALLBACK, settings.baseUrl()) : first.baseUrl();
        String model = settings.name().strip();
        boolean sameServer = url.equals(first.baseUrl());
        TokenLimitField inherited =
                requireNonNullElse(sameServer ? all.tokenLimitField() : null, TokenLimitField.usualFor(url, model));
        return new ModelServer(
                CircuitSnapshot.FALLBACK_MODEL,
                url,
                requireNonNullElse(settings.api(), sameServer ? first.api() : Api.CHAT_COMPLETIONS),
                withKey(sameServer ? first.headers() : Map.of(), FALLBACK, settings.apiKey()),
                OpenAiChatOptions.builder()
                        .model(model)
                        .reasoningEffort(reasoningEffort(model, settings.reasoningEffort()))
                        .build(),
                requireNonNullElse(settings.tokenLimitField(), inherited),
                FALLBACK);
    }

    /** OpenAI accepts tools for the default model only while its reasoning is off. An empty setting sends no effort. */
    private static @Nullable String reasoningEffort(String model, @Nullable String configured) {
        if (configured == null) {
            return model.equals(DEFAULT_MODEL) ? "none" : null;
        }
        return configured.isBlank() ? null : configured.strip();
    }

    private static URI baseUrl(SettingNames names, String text) {
        URI url = HttpSettings.address(names.baseUrl(), text);
        return url.getRawPath().isEmpty() ? HttpSettings.below(url, "/v1") : url;
    }

    private static Map<String, String> withKey(Map<String, String> others, SettingNames names, @Nullable String key) {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.putAll(others);
        if (hasText(key)) {
            headers.put("Authorization", HttpSettings.bearer(names.apiKey(), key));
        }
        return headers;
    }

    private static Map<String, String> customHeaders(AbstractOpenAiProperties openAi) {
        Map<String, String> headers = new LinkedHashMap<>(openAi.getCustomHeaders());
        if (hasText(openAi.getOrganizationId())) {
            headers.put("OpenAI-Organization", openAi.getOrganizationId());
        }
        try {
            headers.forEach(HttpRequest.newBuilder()::header);
        } catch (IllegalArgumentException unsendable) {
            throw new SettingException(
                    "spring.ai.openai.custom-headers or .organization-id holds a header that cannot be sent");
        }
        return headers;
    }
}
