package dev.paymentagent.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.dialect.Dialects;
import dev.paymentagent.json.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The generated OpenAPI description. {@link Client} checks every reply against it, and allows no field that it omits. */
public final class ApiDescription {

    private static final SchemaRegistry REGISTRY = SchemaRegistry.withDialect(Dialects.getOpenApi30());

    private static ApiDescription loaded;

    private final Map<JsonNode, Schema> schemas = new ConcurrentHashMap<>();
    private final JsonNode paths;
    private final JsonNode components;

    public record Operation(String method, String path, JsonNode definition) {

        boolean serves(String calledMethod, String calledPath) {
            return method.equals(calledMethod) && calledPath.matches(path.replaceAll("\\{\\w+}", "[^/]+"));
        }

        @Override
        public String toString() {
            return method + " " + path;
        }
    }

    private ApiDescription(JsonNode description) {
        paths = description.path("paths");
        components = closed(description.path("components"));
    }

    /** Every service serves the same description, so it is read from the first one that a test calls. */
    public static synchronized ApiDescription of(Client client) {
        if (loaded == null) {
            Response served = new Client(client.baseUrl()).exchange("GET", "/v3/api-docs", new byte[0]);
            assertThat(served.status()).as(served.body()).isEqualTo(200);
            loaded = new ApiDescription(served.json());
        }
        return loaded;
    }

    /** Paths without a variable come first, as they do in routing. */
    public List<Operation> operations() {
        return paths.propertyStream()
                .flatMap(path -> path.getValue()
                        .propertyStream()
                        .map(verb ->
                                new Operation(verb.getKey().toUpperCase(Locale.ROOT), path.getKey(), verb.getValue())))
                .sorted(Comparator.comparing(
                                (Operation operation) -> operation.path().contains("{"))
                        .thenComparing(operation -> !operation.path().contains("}.")))
                .toList();
    }

    void check(String method, String target, Response response) {
        String path = target.split("\\?")[0];
        operations().stream()
                .filter(operation -> operation.serves(method, path))
                .findFirst()
                .ifPresent(operation -> {
                    JsonNode described = response.status() >= 400
                            ? components.at("/responses/Problem")
                            : operation.definition().at("/responses/" + response.status());
                    assertThat(described.isMissingNode())
                            .as("%s gave an undescribed %d", operation, response.status())
                            .isFalse();
                    if (described.has("content") && !described.path("content").has("*/*")) {
                        JsonNode schema = described
                                .path("content")
                                .path(response.header("Content-Type").split(";")[0])
                                .path("schema");
                        assertThat(schema.isObject())
                                .as("%s gave %s: %s", operation, response.header("Content-Type"), response.body())
                                .isTrue();
                        JsonNode body = !response.header("Content-Type").contains("json")
                                ? Json.MAPPER.valueToTree(response.body())
                                : response.json();
                        assertThat(schemas.computeIfAbsent(schema, this::compile)
                                        .validate(body))
                                .as("%s against its description: %s", operation, response.body())
                                .isEmpty();
                    }
                });
    }

    private Schema compile(JsonNode schema) {
        ObjectNode root = Json.MAPPER.createObjectNode();
        root.putArray("allOf").add(schema);
        return REGISTRY.getSchema(root.set("components", components));
    }

    private static JsonNode closed(JsonNode components) {
        components
                .path("schemas")
                .valueStream()
                .filter(schema -> schema.has("properties") && !schema.has("additionalProperties"))
                .forEach(schema -> ((ObjectNode) schema).put("additionalProperties", false));
        return components;
    }
}
