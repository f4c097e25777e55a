package dev.paymentagent.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.caller.Tool;
import dev.paymentagent.decision.Exchange;
import dev.paymentagent.decision.ModelCall;
import dev.paymentagent.decision.ModelReply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.ai.model.openai.autoconfigure.OpenAiChatProperties;
import org.springframework.ai.model.openai.autoconfigure.OpenAiCommonProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.io.ClassPathResource;
import org.springframework.mock.env.MockEnvironment;
import tools.jackson.databind.JsonNode;

/** A real ChatModelClient that talks to a FakeModel over HTTP. */
@ExtendWith(OutputCaptureExtension.class)
abstract class ModelFixture {

    static final String INSTRUCTION = "Pay Dana $50";
    static final String FIFTY_DOLLARS = "{\"amount\":\"50.00\",\"currency\":\"USD\"}";
    static final Duration PATIENT = Duration.ofSeconds(60);

    @AutoClose
    final FakeModel model = new FakeModel();

    final MockEnvironment settings = new MockEnvironment().withProperty("spring.ai.openai.base-url", model.url());

    /** Gives the one reply, and checks that it was asked for once. */
    ModelReply answered(FakeModel.Reply reply) {
        int before = model.count();
        model.then(reply);
        ModelReply answer = ask("chatModel");
        assertThat(model.count()).isEqualTo(before + 1);
        return answer;
    }

    ModelReply ask(String circuit, Exchange... history) {
        ChatModelClient agent = client(settings);
        return agent.ask(new ModelCall(
                circuit,
                agent.models().get(circuit),
                "v1",
                "You pay.",
                INSTRUCTION,
                List.of(history),
                List.of(Tool.values()),
                400,
                Duration.ZERO,
                PATIENT));
    }

    static ChatModelClient client(MockEnvironment settings) {
        return bound(settings, ModelConfiguration::chatModelClient);
    }

    /** Binds the settings over the defaults in model.yaml, as the service does. */
    static <T> T bound(MockEnvironment settings, Factory<T> factory) {
        try {
            new YamlPropertySourceLoader()
                    .load("defaults", new ClassPathResource("model.yaml"))
                    .forEach(settings.getPropertySources()::addLast);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
        Binder binder = Binder.get(settings);
        return factory.from(
                binder.bindOrCreate("spring.ai.openai", OpenAiCommonProperties.class),
                binder.bindOrCreate("spring.ai.openai.chat", OpenAiChatProperties.class),
                binder.bindOrCreate("payments.agent", ModelSettings.class));
    }

    interface Factory<T> {
        T from(OpenAiCommonProperties common, OpenAiChatProperties chat, ModelSettings settings);
    }

    static ModelCall call(String user, List<Tool> tools, Duration timeout) {
        return new ModelCall("chatModel", "m", "v1", "You pay.", user, List.of(), tools, 400, Duration.ZERO, timeout);
    }

    JsonNode lastRequest() {
        return model.requests().get(model.count() - 1);
    }
}
