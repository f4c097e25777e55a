package dev.paymentagent.caller;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import dev.paymentagent.json.Json;
import java.lang.reflect.RecordComponent;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Derives a tool's JSON Schema from its record. Amounts are strings, so that no server rounds them. */
final class ToolSchema {

    private static final Map<Class<?>, String> SCHEMAS = new ConcurrentHashMap<>();

    private ToolSchema() {}

    static String of(Class<? extends Record> arguments) {
        return SCHEMAS.computeIfAbsent(arguments, ToolSchema::derive);
    }

    private static String derive(Class<?> arguments) {
        ObjectNode schema = Json.MAPPER.createObjectNode().put("type", "object").put("additionalProperties", false);
        ObjectNode properties = Json.MAPPER.createObjectNode();
        JsonPropertyOrder order = arguments.getAnnotation(JsonPropertyOrder.class);
        if (order != null) {
            Stream.of(order.value()).forEach(properties::putObject);
        }
        for (RecordComponent argument : arguments.getRecordComponents()) {
            properties.set(Json.nameOf(argument), property(argument));
            if (Json.isRequired(argument)) {
                schema.withArrayProperty("required").add(Json.nameOf(argument));
            }
        }
        return Json.write(schema.set("properties", properties));
    }

    private static ObjectNode property(RecordComponent argument) {
        ObjectNode property = Json.MAPPER.createObjectNode().put("type", "string");
        if (argument.getType().isEnum()) {
            property.putPOJO("enum", argument.getType().getEnumConstants());
        }
        JsonPropertyDescription description = argument.getAccessor().getAnnotation(JsonPropertyDescription.class);
        return description == null ? property : property.put("description", description.value());
    }
}
