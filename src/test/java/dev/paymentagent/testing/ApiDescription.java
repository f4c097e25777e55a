package dev.paymentagent.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.dialect.Dialects;
import dev.paymentagent.support.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The OpenAPI file. {@link Client} validates every reply in every test against it, and allows no field that it omits. */
public final class ApiDescription {

    private static final JsonNode FILE = load();
    private static final JsonNode COMPONENTS = closed(FILE.path("components").deepCopy());
    private static final SchemaRegistry REGISTRY = SchemaRegistry.withDialect(Dialects.getOpenApi30());
    private static final Map<JsonNode, Schema> SCHEMAS = new ConcurrentHashMap<>();

    public record Operation(String method, String path, JsonNode definition) {

        boolean serves(String calledMethod, String calledPath) {
            return method.equals(calledMethod) && calledPath.matches(path.replaceAll("\\{\\w+}", "[^/]+"));
        }

        @Override
        public String toString() {
            return method + " " + path;
        }
    }

    private ApiDescription() {}

    /** Paths without a variable come first, as they do in routing. */
    public static List<Operation> operations() {
        return FILE.path("paths")
                .propertyStream()
                .flatMap(path -> path.getValue()
                        .propertyStream()
                        .map(verb ->
                                new Operation(verb.getKey().toUpperCase(Locale.ROOT), path.getKey(), verb.getValue())))
                .sorted(Comparator.comparing(operation -> operation.path().contains("{")))
                .toList();
    }

    static void check(String method, String target, Response response) {
        String path = target.split("\\?")[0];
        operations().stream()
                .filter(operation -> operation.serves(method, path))
                .findFirst()
                .ifPresent(operation -> {
                    JsonNode described = response.status() >= 400
                            ? COMPONENTS.at("/responses/Problem")
                            : operation.definition().at("/responses/" + response.status());
                    assertThat(described.isMissingNode())
                            .as("%s gave an undescribed %d", operation, response.status())
                            .isFalse();
                    if (described.has("content")) {
                        JsonNode schema = described
                                .path("content")
                                .path(response.header("Content-Type").split(";")[0])
                                .path("schema");
                        assertThat(schema.isObject())
                                .as("%s gave %s: %s", operation, response.header("Content-Type"), response.body())
                                .isTrue();
                        assertThat(SCHEMAS.computeIfAbsent(schema, ApiDescription::compile)
                                        .validate(response.json()))
                                .as("%s against openapi.yaml: %s", operation, response.body())
                                .isEmpty();
                    }
                });
    }

    private static Schema compile(JsonNode schema) {
        ObjectNode root = Json.MAPPER.createObjectNode();
        root.putArray("allOf").add(schema);
        return REGISTRY.getSchema(root.set("components", COMPONENTS));
    }

    private static JsonNode closed(JsonNode components) {
        components
                .path("schemas")
                .valueStream()
                .filter(schema -> schema.has("properties") && !schema.has("additionalProperties"))
                .forEach(schema -> ((ObjectNode) schema).put("additionalProperties", false));
        return components;
    }

    private static JsonNode load() {
        LoaderOptions options = new LoaderOptions();
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        Object file = new Yaml(options).load(ApiDescription.class.getResourceAsStream("/openapi.yaml"));
        return Json.MAPPER.valueToTree(file);
    }
}
