package dev.paymentagent.agent.api;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Models often write {@code ""} or {@code "null"} for an argument that they mean to leave out. */
public final class ToolArguments {

    private ToolArguments() {}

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
