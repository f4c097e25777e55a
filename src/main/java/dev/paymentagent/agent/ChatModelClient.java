package dev.paymentagent.agent;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.caller.Tool;
import dev.paymentagent.decision.ModelCall;
import dev.paymentagent.decision.ModelReply;
import dev.paymentagent.decision.ModelReply.Cause;
import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.springframework.ai.chat.client.AdvisorParams;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.model.ChatResponse;

/** Offers the {@link Tool}s to a chat model through Spring AI, and reports which one the model chose. It never runs one. */
public class ChatModelClient {

    private static final Logger log = LoggerFactory.getLogger(ChatModelClient.class);
    private static final Set<Cause> NEEDS_OPERATOR = EnumSet.of(Cause.QUOTA, Cause.UNAUTHORIZED, Cause.MISCONFIGURED);

    private final List<Connection> connections;

    protected ChatModelClient(List<Connection> connections) {
        this.connections = connections;
    }

    /** Makes one HTTP request. A failure is returned as a reply, and is never thrown. */
    public ModelReply ask(ModelCall call) {
        try {
            Connection model = connection(call.circuit())
                    .orElseThrow(() ->
                            new NoAnswerException(Cause.MISCONFIGURED, "No model is configured for this circuit."));
            pause(call.delay());
            ChatResponse response = model.chatClient()
                    .prompt()
                    .messages(Conversation.messages(call))
                    .tools(call.tools().stream().map(ToolOffer::new).toArray())
                    // Spring AI would run the chosen tool. The choice is returned instead, so that code can check it.
                    .advisors(AdvisorParams.toolCallingAdvisorAutoRegister(false))
                    .options(model.server().optionsFor(call))
                    .call()
                    .chatResponse();
            return Conversation.reply(requireNonNull(response));
        } catch (NoAnswerException noAnswer) {
            return logged(call, noAnswer.reply());
        } catch (RuntimeException unexpected) {
            // Only the type is reported, because a library's message may quote the prompt or the reply.
            String detail =
                    "The model client failed with " + unexpected.getClass().getSimpleName() + ".";
            return logged(call, ModelReply.failed(Cause.MALFORMED, detail));
        }
    }

    /** Each model's name under the name of its circuit, in order of preference. */
    public Map<String, String> models() {
        Map<String, String> models = new LinkedHashMap<>();
        connections.forEach(
                model -> models.put(model.server().circuit(), model.server().model()));
        return models;
    }

    /** The configured options that affect this model's answers, such as its temperature. They are recorded with a run. */
    public Map<String, Object> parameters(String circuit) {
        return connection(circuit).map(model -> model.server().parameters()).orElse(Map.of());
    }

    private Optional<Connection> connection(String circuit) {
        return connections.stream()
                .filter(model -> model.server().circuit().equals(circuit))
                .findFirst();
    }

    private static void pause(Duration delay) {
        try {
            TimeUnit.NANOSECONDS.sleep(delay.toNanos());
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw new NoAnswerException(Cause.TIMEOUT, "The call was interrupted before it was sent.");
        }
    }

    private static ModelReply logged(ModelCall call, ModelReply failed) {
        ModelReply.Failure failure = requireNonNull(failed.failure());
        log.atLevel(NEEDS_OPERATOR.contains(failure.cause()) ? Level.ERROR : Level.WARN)
                .log("{} gave no answer ({}): {}", call.circuit(), failure.cause(), failure.detail());
        return failed;
    }

    record Connection(ModelServer server, ChatClient chatClient) {}
}
