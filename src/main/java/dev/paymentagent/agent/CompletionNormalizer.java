package dev.paymentagent.agent;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.decision.ModelReply;
import dev.paymentagent.decision.ModelReply.Cause;
import dev.paymentagent.json.Json;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Rewrites what "OpenAI-compatible" servers send into the one shape that the SDK reads. Broken arguments stay broken. */
final class CompletionNormalizer {

    private static final Set<String> KNOWN_CALL_FIELDS = Set.of("id", "type", "index", "function");
    // Small enough that the sum of two fits the int in which Spring AI keeps it.
    private static final int MAX_TOKENS = 1_000_000_000;

    /** Spring AI sends thoughts back as {@code reasoning_content}. A server that says {@code reasoning} drops or refuses that. */
    private volatile boolean saysReasoning;

    byte[] asServerTakes(byte[] request) {
        JsonNode json = Json.MAPPER.readTree(request);
        for (JsonNode message : json.path("messages")) {
            ObjectNode turn = message.asObject();
            if (saysReasoning && turn.has("reasoning_content")) {
                turn.set("reasoning", turn.remove("reasoning_content"));
            }
            // Some servers reject an empty text beside tool calls.
            if (turn.has("tool_calls") && text(turn.path("content")).isEmpty()) {
                turn.remove("content");
            }
        }
        return Json.MAPPER.writeValueAsBytes(json);
    }

    ObjectNode normalize(JsonNode reply) {
        JsonNode choice = reply.path("choices").path(0);
        JsonNode message = choice.path("message");
        if (!message.isObject()) {
            throw new NoAnswerException(Cause.MALFORMED, "The model's reply is not a chat completion with a message.");
        }
        ObjectNode completion =
                Json.MAPPER.createObjectNode().put("id", "").put("model", "").put("created", 0);
        completion
                .putArray("choices")
                .addObject()
                .put("index", 0)
                .put("finish_reason", choice.path("finish_reason").asString("").equals("length") ? "length" : "stop")
                .putObject("message")
                .put("role", "assistant")
                .put("content", text(message.path("content")))
                .put("reasoning_content", thoughts(message))
                .set("tool_calls", calls(message.path("tool_calls")));
        ModelReply.Usage usage = usage(reply);
        if (usage != null) {
            completion
                    .putObject("usage")
                    .put("prompt_tokens", usage.inputTokens())
                    .put("completion_tokens", usage.outputTokens())
                    .put("total_tokens", usage.inputTokens() + usage.outputTokens());
        }
        return completion;
    }

    private String thoughts(JsonNode message) {
        String content = text(message.path("reasoning_content"));
        String reasoning = text(message.path("reasoning"));
        if (!content.isEmpty() || !reasoning.isEmpty()) {
            saysReasoning = content.isEmpty();
        }
        return content.isEmpty() ? reasoning : content;
    }

    /** Null unless both counts are plausible. A zero means that the server did not count, not that the call was free. */
    static ModelReply.@Nullable Usage usage(JsonNode reply) {
        JsonNode usage = reply.path("usage");
        return usage(
                count(usage.path("prompt_tokens")),
                count(usage.path("completion_tokens")),
                count(usage.path("total_tokens")));
    }

    static ModelReply.@Nullable Usage usage(int input, int output, int total) {
        if (input <= 0 || output <= 0) {
            return null;
        }
        // Some servers count thinking, which is billed as output, only in the total.
        return new ModelReply.Usage(input, Math.max(output, total - input));
    }

    private static int count(JsonNode tokens) {
        return tokens.isInt() && tokens.intValue() > 0 && tokens.intValue() <= MAX_TOKENS ? tokens.intValue() : 0;
    }

    private static String text(JsonNode content) {
        return content.isArray()
                ? content.valueStream()
                        .map(part -> part.path("text").stringValue(""))
                        .collect(joining())
                : requireNonNullElse(content.stringValue(null), "");
    }

    private static ArrayNode calls(JsonNode sent) {
        if (!sent.isArray() && !sent.isMissingNode() && !sent.isNull()) {
            throw new NoAnswerException(Cause.MALFORMED, "The model's tool calls are not a list.");
        }
        ArrayNode calls = Json.MAPPER.createArrayNode();
        Set<String> ids = new HashSet<>();
        for (JsonNode call : sent) {
            JsonNode function = call.path("function");
            if (!function.path("name").isString()) {
                throw new NoAnswerException(Cause.MALFORMED, "The model's reply has a tool call with no name.");
            }
            String id = call.path("id").asString("");
            while (id.isBlank() || !ids.add(id)) {
                id = localId();
            }
            ObjectNode normal = calls.addObject().put("id", id).put("type", "function");
            normal.putObject("function")
                    .put("name", function.path("name").stringValue())
                    .put("arguments", arguments(function.path("arguments")));
            call.properties().stream()
                    .filter(field -> !KNOWN_CALL_FIELDS.contains(field.getKey()))
                    .forEach(field -> normal.set(field.getKey(), field.getValue()));
        }
        return calls;
    }

    private static String arguments(JsonNode sent) {
        if (sent.isMissingNode() || sent.isNull()) {
            return "";
        }
        return sent.isString() ? sent.stringValue() : Json.write(sent);
    }

    /** Nine letters and digits, which is the only form of id that every server accepts. */
    private static String localId() {
        return "c" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
    }
}
