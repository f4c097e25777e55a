package dev.paymentagent.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.entry;

import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.caller.Tool;
import dev.paymentagent.decision.Exchange;
import dev.paymentagent.decision.ModelCall;
import dev.paymentagent.decision.ModelReply;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.SettingException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.ConfigDataApplicationContextInitializer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.mock.env.MockEnvironment;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ModelSettingsTest extends ModelFixture {

    @Test
    void theClientStartsWithNoKey() {
        new ApplicationContextRunner()
                .withPropertyValues(
                        "spring.config.location=classpath:model.yaml",
                        "spring.ai.openai.api-key=",
                        "spring.ai.openai.base-url=",
                        "OPENAI_API_KEY=hidden-by-the-empty-setting")
                .withInitializer(new ConfigDataApplicationContextInitializer())
                .withUserConfiguration(ModelConfiguration.class)
                .run(context -> {
                    assertThat(context.getBean(ChatModelClient.class).models()).isEmpty();
                });
    }

    @Test
    void askingWithNoModelIsAConfigurationError() {
        ModelReply reply = client(new MockEnvironment()).ask(call(INSTRUCTION, List.of(), PATIENT));

        assertThat(reply.failure().cause()).isEqualTo(ModelReply.Cause.MISCONFIGURED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"OPENAI_API_KEY", "spring.ai.openai.api-key", "spring.ai.openai.chat.api-key"})
    void aKeyAloneMeansOpenAi(String setting) {
        ModelServer server = bound(new MockEnvironment().withProperty(setting, "sk-1\n"), ModelConfiguration::servers)
                .get(0);

        assertThat(server.baseUrl()).hasToString("https://api.openai.com/v1");
        assertThat(server.headers()).containsExactly(entry("Authorization", "Bearer sk-1"));
        assertThat(server.model()).isEqualTo("gpt-6-luna");
        assertThat(server.options().getReasoningEffort()).isEqualTo("none");
    }

    @ParameterizedTest
    @CsvSource({
        "chat.model, qwen3,",
        "chat.model, gpt-6-luna, none",
        "chat.reasoning-effort, low, low",
        "chat.reasoning-effort, '',"
    })
    void theDefaultEffortGoesOnlyWithTheDefaultModel(String setting, String value, String effort) {
        MockEnvironment given = new MockEnvironment()
                .withProperty("OPENAI_API_KEY", "sk-1")
                .withProperty("spring.ai.openai." + setting, value);

        assertThat(bound(given, ModelConfiguration::servers).get(0).options().getReasoningEffort())
                .isEqualTo(effort);
    }

    @ParameterizedTest
    @ValueSource(strings = {"OPENAI_BASE_URL", "spring.ai.openai.base-url", "spring.ai.openai.chat.base-url"})
    void anAddressAloneSendsNoKey(String setting) {
        client(new MockEnvironment().withProperty(setting, model.url())).ask(call("hi", List.of(), PATIENT));

        assertThat(model.httpRequests().get(0).headers()).doesNotContainKey("Authorization");
    }

    @ParameterizedTest
    @CsvSource({
        "'', /v1/chat/completions",
        "/, /v1/chat/completions",
        "/v1/, /v1/chat/completions",
        "/v1beta/openai, /v1beta/openai/chat/completions",
        "/deployments/a?api-version=1, /deployments/a/chat/completions?api-version=1"
    })
    void addsV1OnlyToABareHost(String path, String requested) {
        settings.setProperty("spring.ai.openai.base-url", model.url().replace("/v1", path));

        answered(Reply.say("hi"));

        assertThat(model.httpRequests().get(0).path()).isEqualTo(requested);
    }

    @Test
    void honoursSpringAisOptionsExceptThoseTheRunDecides() {
        settings.withProperty("spring.ai.openai.chat.model", "qwen3")
                .withProperty("spring.ai.openai.chat.reasoning-effort", "none")
                .withProperty("spring.ai.openai.chat.temperature", "0.5")
                .withProperty("spring.ai.openai.chat.extra-body.top_k", "20")
                .withProperty("spring.ai.openai.custom-headers.X-Team", "payments")
                .withProperty("spring.ai.openai.chat.tool-choice", "required")
                .withProperty("spring.ai.openai.chat.max-completion-tokens", "9")
                .withProperty("spring.ai.openai.chat.n", "3")
                .withProperty("spring.ai.openai.max-retries", "5")
                .withProperty("payments.agent.token-limit-field", "max_tokens");

        answered(Reply.raw(500, ""));

        assertThat(((ObjectNode) lastRequest()).remove(List.of("messages", "tools")))
                .isEqualTo(Json.MAPPER.readTree("""
                {"model":"qwen3","reasoning_effort":"none","temperature":0.5,"top_k":"20",
                 "tool_choice":"auto","parallel_tool_calls":false,"max_tokens":400}"""));
        assertThat(model.httpRequests().get(0).headers()).containsEntry("X-Team", "payments");
    }

    @ParameterizedTest
    @CsvSource({
        "http://127.0.0.1:11434, qwen3, MAX_TOKENS",
        "http://127.0.0.1:11434, gpt-oss:20b, MAX_TOKENS",
        "http://127.0.0.1:4000, openai/gpt-6-luna, MAX_COMPLETION_TOKENS",
        "https://api.openai.com, a-later-model, MAX_COMPLETION_TOKENS",
        "https://team.openai.azure.com/openai/v1, a-deployment, MAX_COMPLETION_TOKENS"
    })
    void eachServerGetsTheLimitUnderTheNameThatItReads(String url, String name, ModelSettings.TokenLimitField field) {
        settings.withProperty("payments.agent.fallback-model.base-url", url)
                .withProperty("payments.agent.fallback-model.name", name);
        assertThat(bound(settings, ModelConfiguration::servers).get(1).tokenLimitField())
                .isEqualTo(field);

        settings.withProperty("spring.ai.openai.base-url", url).withProperty("spring.ai.openai.chat.model", name);
        assertThat(bound(settings, ModelConfiguration::servers).get(0).tokenLimitField())
                .isEqualTo(field);
    }

    @ParameterizedTest
    @ValueSource(strings = {"reasoning", "reasoning_content"})
    void thoughtsGoBackUnderTheNameThatTheyCameIn(String field) {
        ChatModelClient client = client(settings);
        model.then(Reply.pay("50", "USD").edit("/choices/0/message", message -> message.put(field, "Fifty.")));

        ModelReply first = client.ask(call(INSTRUCTION, List.of(Tool.values()), PATIENT));
        Exchange turn = new Exchange("", first.calls(), List.of("{}"), first.reasoning());
        client.ask(new ModelCall(
                "chatModel",
                "m",
                "v1",
                "You pay.",
                INSTRUCTION,
                List.of(turn),
                List.of(Tool.values()),
                400,
                Duration.ZERO,
                PATIENT));

        JsonNode sentBack = lastRequest().at("/messages/2");
        assertThat(sentBack.path(field).asString()).isEqualTo("Fifty.");
        assertThat(sentBack.propertyNames())
                .filteredOn(name -> name.startsWith("reasoning"))
                .hasSize(1);
    }

    @Test
    void theSecondModelSharesTheFirstServerButNotItsOptions() {
        settings.withProperty("spring.ai.openai.api-key", "first-key")
                .withProperty("spring.ai.openai.chat.options.model", "large")
                .withProperty("spring.ai.openai.chat.reasoning-effort", "low")
                .withProperty("payments.agent.fallback-model.name", "small");

        ask("fallbackModel");

        assertThat(client(settings).models())
                .containsExactly(entry("chatModel", "large"), entry("fallbackModel", "small"));
        assertThat(lastRequest().get("model").asString()).isEqualTo("small");
        assertThat(lastRequest().has("reasoning_effort")).isFalse();
        assertThat(model.httpRequests().get(0).headers()).containsEntry("Authorization", "Bearer first-key");
    }

    @Test
    void theFirstServersSecretsNeverReachAnother() {
        try (FakeModel other = new FakeModel()) {
            settings.withProperty("OPENAI_API_KEY", "first-key")
                    .withProperty("spring.ai.openai.custom-headers.api-key", "first-key")
                    .withProperty("payments.agent.fallback-model.name", "small")
                    .withProperty("payments.agent.fallback-model.base-url", other.url());
            ask("fallbackModel");
            settings.setProperty("payments.agent.fallback-model.api-key", "second-key");
            ask("fallbackModel");

            assertThat(other.httpRequests().toString()).doesNotContain("first-key");
            assertThat(other.httpRequests())
                    .extracting(request -> request.headers().get("Authorization"))
                    .containsExactly(null, "Bearer second-key");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "spring.ai.openai.api-key, ${SECRET}, spring.ai.openai.api-key",
        "spring.ai.openai.api-key, two SECRET words, spring.ai.openai.api-key",
        "spring.ai.openai.base-url, SECRET:11434, spring.ai.openai.base-url",
        "spring.ai.openai.base-url, http://me:SECRET@127.0.0.1, spring.ai.openai.base-url",
        "spring.ai.openai.custom-headers.Host, SECRET, spring.ai.openai.custom-headers",
        "payments.agent.fallback-model.api-key, SECRET, payments.agent.fallback-model.name"
    })
    void aWrongSettingIsNamedAndNotQuoted(String setting, String value, String named) {
        settings.setProperty(setting, value);

        assertThat(NestedExceptionUtils.getMostSpecificCause(catchThrowable(() -> client(settings))))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining(named)
                .hasMessageNotContaining("SECRET");
    }

    @Test
    void anUnknownTokenLimitFieldIsNamed() {
        settings.setProperty("payments.agent.token-limit-field", "tokens");

        assertThatThrownBy(() -> client(settings)).hasMessageContaining("payments.agent.token-limit-field");
    }

    @Test
    void aSecondModelNeedsAFirst() {
        MockEnvironment onlySecond = new MockEnvironment().withProperty("payments.agent.fallback-model.name", "small");

        assertThatThrownBy(() -> client(onlySecond)).hasMessageContaining("needs a first model");
    }
}
