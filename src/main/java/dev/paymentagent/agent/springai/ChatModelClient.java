package dev.paymentagent.agent.springai;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.ModelCall;
import dev.paymentagent.agent.api.ModelReply;
import dev.paymentagent.agent.api.ModelReply.Cause;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.springframework.ai.chat.client.AdvisorParams;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.openai.OpenAiChatOptions;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** The Spring AI chat agent. It offers the tools and reports which the model chose; it never runs one. */
@Component
public class ChatModelClient {

    private static final Logger LOG = LoggerFactory.getLogger(ChatModelClient.class);
    private static final Set<Cause> NEEDS_OPERATOR = EnumSet.of(Cause.QUOTA, Cause.UNAUTHORIZED, Cause.MISCONFIGURED);

    private record Connection(ModelServer server, ChatClient client) {}

    private final Map<String, Connection> connections = new HashMap<>();
    private final Map<String, String> models = new LinkedHashMap<>();

    public ChatModelClient(Environment environment) {
        for (ModelServer server : ModelSettings.read(environment)) {
            ChatClient client = ChatClient.builder(ModelTransport.chatModel(server))
                    .defaultAdvisors(AdvisorParams.toolCallingAdvisorAutoRegister(false))
                    .build();
            connections.put(server.circuit(), new Connection(server, client));
            models.put(server.circuit(), server.model());
        }
    }

    /** Model names by circuit name, in order of preference. Empty when no model is configured. */
    public Map<String, String> models() {
        return Collections.unmodifiableMap(models);
    }

    /** The configured settings that shape this model's answers, for the record. Those that are not set are left out. */
    public Map<String, Object> parameters(String circuit) {
        Connection connection = connections.get(circuit);
        return connection == null ? Map.of() : connection.server().parameters();
    }

    /** Waits out the call's delay, then makes one HTTP request. Never throws. */
    public ModelReply ask(ModelCall call) {
        ModelReply reply = replyTo(call);
        ModelReply.Failure failure = reply.failure();
        if (failure != null) {
            LOG.atLevel(NEEDS_OPERATOR.contains(failure.cause()) ? Level.ERROR : Level.WARN)
                    .log("{} gave no answer ({}): {}", call.circuit(), failure.cause(), failure.detail());
        }
        return reply;
    }

    private ModelReply replyTo(ModelCall call) {
        Connection connection = connections.get(call.circuit());
        if (connection == null) {
            return ModelReply.failed(Cause.MISCONFIGURED, "No model is configured for this circuit.");
        }
        try {
            TimeUnit.NANOSECONDS.sleep(call.delay().toNanos());
            ChatResponse response = connection
                    .client()
                    .prompt()
                    .messages(Conversation.messages(call))
                    .options(options(call, connection.server()))
                    .call()
                    .chatResponse();
            return Conversation.reply(requireNonNull(response));
        } catch (NoAnswerException noAnswer) {
            return noAnswer.reply();
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            return ModelReply.failed(Cause.TIMEOUT, "The call was interrupted before it was sent.");
        } catch (RuntimeException unexpected) {
            // Only the type: a library's message may quote the prompt or the reply.
            return ModelReply.failed(
                    Cause.MALFORMED,
                    "The model client failed with " + unexpected.getClass().getSimpleName() + ".");
        }
    }

    private static OpenAiChatOptions.Builder options(ModelCall call, ModelServer server) {
        OpenAiChatOptions.Builder options =
                OpenAiChatOptions.builder().model(call.model()).timeout(call.timeout());
        if (server.tokenLimitField() == ModelServer.TokenLimitField.MAX_TOKENS) {
            options.maxTokens(call.maxOutputTokens());
        } else {
            options.maxCompletionTokens(call.maxOutputTokens());
        }
        // Servers reject the options about tools when none is offered.
        if (!call.tools().isEmpty()) {
            options.toolCallbacks(OfferedTool.of(call.tools()))
                    .toolChoice("auto")
                    .parallelToolCalls(false);
        }
        return options;
    }
}
