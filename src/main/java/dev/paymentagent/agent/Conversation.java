package dev.paymentagent.agent;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.caller.ToolCall;
import dev.paymentagent.decision.Exchange;
import dev.paymentagent.decision.ModelCall;
import dev.paymentagent.decision.ModelReply;
import dev.paymentagent.json.ForeignJson;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.SystemMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage.ToolResponse;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.chat.metadata.FinishReasonCategory;
import org.springframework.ai.chat.metadata.Usage;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;

/** Translates between a run's values and Spring AI's messages. Spring AI does not treat these messages as templates. */
final class Conversation {

    /** The metadata key under which OpenAiChatModel keeps each call's extra fields, as JSON by call id. */
    private static final String OPAQUE_FIELDS = "openai.tool_calls.additional_properties";

    /** The metadata key for a message's {@code reasoning_content}. */
    private static final String REASONING = "reasoningContent";

    private Conversation() {}

    static List<Message> messages(ModelCall call) {
        List<Message> messages = new ArrayList<>();
        messages.add(new SystemMessage(call.system()));
        messages.add(new UserMessage(call.user()));
        for (Exchange turn : call.history()) {
            if (turn.calls().isEmpty()) {
                // Some servers reject an empty turn, and others two user turns in a row.
                messages.add(AssistantMessage.builder()
                        .content(turn.text().isBlank() ? "(no answer)" : turn.text())
                        .properties(reasoningOf(turn))
                        .build());
                turn.results().forEach(correction -> messages.add(new UserMessage(correction)));
            } else {
                messages.add(callsOf(turn));
                messages.add(resultsOf(turn));
            }
        }
        return messages;
    }

    static ModelReply reply(ChatResponse response) {
        Generation generation = requireNonNull(response.getResult());
        AssistantMessage message = generation.getOutput();
        Map<?, ?> opaque = message.getMetadata().get(OPAQUE_FIELDS) instanceof Map<?, ?> byId ? byId : Map.of();
        List<ToolCall> calls = message.getToolCalls().stream()
                .map(call -> new ToolCall(call.id(), call.name(), call.arguments(), (String) opaque.get(call.id())))
                .toList();
        Usage counted = response.getMetadata().getUsage();
        ModelReply.Usage usage = CompletionNormalizer.usage(
                counted.getPromptTokens(), counted.getCompletionTokens(), counted.getTotalTokens());
        FinishReasonCategory ending = generation.getMetadata().getFinishReasonCategory();
        if (ending == FinishReasonCategory.FILTERED) {
            throw new NoAnswerException(ServerErrors.FILTERED, usage);
        }
        return new ModelReply(
                requireNonNullElse(message.getText(), ""),
                calls,
                usage,
                // Any other ending, such as "incomplete", may have cut the arguments short.
                ending != FinishReasonCategory.COMPLETED && ending != FinishReasonCategory.TOOL_CALL,
                null,
                message.getMetadata().get(REASONING) instanceof String thought && !thought.isEmpty() ? thought : null);
    }

    private static Message callsOf(Exchange turn) {
        List<AssistantMessage.ToolCall> calls = new ArrayList<>();
        Map<String, String> opaque = new HashMap<>();
        for (ToolCall call : turn.calls()) {
            // Some servers parse the arguments in the history, and reject the request if they are not an object.
            String arguments = ForeignJson.read(call.arguments()).isObject() ? call.arguments() : "{}";
            calls.add(new AssistantMessage.ToolCall(call.id(), "function", call.name(), arguments));
            if (call.opaque() != null) {
                opaque.put(call.id(), call.opaque());
            }
        }
        Map<String, Object> properties = new HashMap<>(reasoningOf(turn));
        properties.put(OPAQUE_FIELDS, opaque);
        return AssistantMessage.builder()
                .content(turn.text())
                .toolCalls(calls)
                .properties(properties)
                .build();
    }

    private static Map<String, Object> reasoningOf(Exchange turn) {
        return turn.reasoning() == null ? Map.of() : Map.of(REASONING, turn.reasoning());
    }

    private static Message resultsOf(Exchange turn) {
        List<ToolResponse> results = new ArrayList<>();
        for (int i = 0; i < turn.calls().size(); i++) {
            ToolCall call = turn.calls().get(i);
            results.add(new ToolResponse(call.id(), call.name(), turn.results().get(i)));
        }
        return ToolResponseMessage.builder().responses(results).build();
    }
}
