package dev.paymentagent.caller;

import dev.paymentagent.json.JsonBinder;
import dev.paymentagent.json.StrictJson;
import dev.paymentagent.payment.InvalidInputException;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the arguments that a model wrote. Broken JSON is never repaired, because a cut-off 500 would become 50. */
public final class ToolArguments {

    private ToolArguments() {}

    /** @throws InvalidInputException with a message for the model */
    public static <T extends Record> T bind(ToolCall call, Class<T> type) {
        JsonNode arguments =
                parse(call).orElseThrow(() -> new InvalidInputException("the arguments are not valid JSON"));
        JsonNode given = withoutPlaceholders(arguments);
        JsonBinder.requireKnownFields(given, type);
        return JsonBinder.STANDARD.bind(given, type);
    }

    /** Empty if the arguments are not JSON. */
    public static Optional<JsonNode> parse(ToolCall call) {
        return StrictJson.tryParse(call.arguments().isBlank() ? "{}" : call.arguments());
    }

    /** Models often write {@code ""} or {@code "null"} for an argument that they mean to leave out. */
    public static boolean isPlaceholder(JsonNode value) {
        return value.isString()
                && (value.asString().isBlank() || value.asString().strip().equals("null"));
    }

    public static JsonNode withoutPlaceholders(JsonNode arguments) {
        return arguments instanceof ObjectNode object
                ? object.deepCopy().removeIf(ToolArguments::isPlaceholder)
                : arguments;
    }
}
