package dev.paymentagent.compatibility;

import dev.paymentagent.json.Json;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Compares two OpenAPI descriptions by meaning. It follows references, and ignores names of schemas, order and prose. */
final class ApiComparison {

    private enum Direction {
        REQUEST,
        RESPONSE
    }

    private final JsonNode released;
    private final JsonNode today;
    private final List<String> breaks = new ArrayList<>();

    private ApiComparison(JsonNode released, JsonNode today) {
        this.released = released;
        this.today = today;
    }

    /** Each change that could break a client of the released API. */
    static List<String> breaks(JsonNode released, JsonNode today) {
        ApiComparison comparison = new ApiComparison(released, today);
        released.path("paths")
                .forEachEntry((path, methods) -> methods.forEachEntry((method, operation) -> comparison.operation(
                        method + " " + path,
                        operation,
                        today.path("paths").path(path).path(method))));
        return comparison.breaks;
    }

    private void operation(String where, JsonNode before, JsonNode after) {
        if (!check(!after.isMissingNode(), where, "is gone")) {
            return;
        }
        check(before.path("operationId").equals(after.path("operationId")), where, "has another operation id");
        check(before.path("security").equals(after.path("security")), where, "has other security");
        schema(where + " parameters", parameters(before), parameters(after), Direction.REQUEST);
        check(
                before.at("/requestBody/required").asBoolean(false)
                        || !after.at("/requestBody/required").asBoolean(false),
                where,
                "now needs a body");
        content(where + " request", before.path("requestBody"), after.path("requestBody"), Direction.REQUEST);
        before.path("responses").forEachEntry((status, response) -> {
            JsonNode now = after.path("responses").path(status);
            if (check(!now.isMissingNode(), where + " " + status, "is gone")) {
                content(where + " " + status, resolve(released, response), resolve(today, now), Direction.RESPONSE);
            }
        });
    }

    private void content(String where, JsonNode before, JsonNode after, Direction direction) {
        before.path("content")
                .forEachEntry((type, body) -> schema(
                        where + " " + type,
                        body.path("schema"),
                        after.path("content").path(type).path("schema"),
                        direction));
    }

    private void schema(String where, JsonNode beforeOrReference, JsonNode afterOrReference, Direction direction) {
        JsonNode before = resolve(released, beforeOrReference);
        JsonNode after = resolve(today, afterOrReference);
        if (!check(!after.isMissingNode(), where, "is gone")) {
            return;
        }
        check(!before.has("type") || before.path("type").equals(after.path("type")), where, "has another type");
        before.path("enum")
                .forEach(value -> check(has(after.path("enum"), value), where, "has lost the value " + value));

        // A service may accept more than it did, and may promise more than it did.
        JsonNode stricter = direction == Direction.REQUEST ? before : after;
        JsonNode looser = direction == Direction.REQUEST ? after : before;
        looser.path("required")
                .forEach(name -> check(
                        has(stricter.path("required"), name), where, "has changed whether " + name + " is required"));
        check(
                looser.path("nullable").asBoolean(false)
                        || !stricter.path("nullable").asBoolean(false),
                where,
                "has changed whether it may be null");
        for (String bound : List.of("maxLength", "maxItems", "maximum")) {
            check(
                    !before.has(bound)
                            || !looser.has(bound)
                            || stricter.path(bound).asLong(0)
                                    <= looser.path(bound).asLong(),
                    where,
                    "has another " + bound);
        }

        before.path("properties")
                .forEachEntry((name, field) -> schema(
                        where + " ." + name, field, after.path("properties").path(name), direction));
        for (String part : List.of("items", "additionalProperties")) {
            if (before.path(part).isObject()) {
                schema(where + "[]", before.path(part), after.path(part), direction);
            }
        }
    }

    /** An operation's parameters as the schema of one object. */
    private static JsonNode parameters(JsonNode operation) {
        ObjectNode object = Json.MAPPER.createObjectNode();
        for (JsonNode parameter : operation.path("parameters")) {
            String name = parameter.path("in").asString() + ":"
                    + parameter.path("name").asString();
            object.withObjectProperty("properties").set(name, parameter.path("schema"));
            if (parameter.path("required").asBoolean(false)) {
                object.withArrayProperty("required").add(name);
            }
        }
        return object;
    }

    private static JsonNode resolve(JsonNode description, JsonNode node) {
        return node.has("$ref") ? description.at(node.path("$ref").asString().substring(1)) : node;
    }

    private static boolean has(JsonNode array, JsonNode value) {
        return array.valueStream().anyMatch(value::equals);
    }

    private boolean check(boolean kept, String where, String otherwise) {
        if (!kept) {
            breaks.add(where + " " + otherwise);
        }
        return kept;
    }
}
