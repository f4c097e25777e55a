package dev.paymentagent.app;

import dev.paymentagent.json.Json;
import dev.paymentagent.processing.ProblemResponse;
import dev.paymentagent.web.ApiProblem;
import dev.paymentagent.web.Page;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.core.util.PrimitiveType;
import io.swagger.v3.oas.models.media.ArraySchema;
import io.swagger.v3.oas.models.media.ObjectSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import java.lang.reflect.AnnotatedElement;
import java.math.BigDecimal;
import java.net.URI;
import java.util.Arrays;
import java.util.Currency;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.utils.SchemaUtils;
import org.springframework.util.Assert;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;

/**
 * Gives each of this project's types the schema of the JSON that it is really written as. Swagger's own converter uses
 * Jackson 2, so it knows neither this API's dialect nor which fields a reply leaves out.
 */
class RecordSchemaConverter implements ModelConverter {

    private static final String OURS = "dev.paymentagent.";

    /** Generated clients name their classes after the schemas, so these keep their released names, or avoid one. */
    private static final Map<String, String> NAMES = Map.ofEntries(
            Map.entry("ApiProblem", "Problem"),
            Map.entry("CallerPage", "Callers"),
            Map.entry("PayeePage", "Payees"),
            Map.entry("BrakeTrip", "Trip"),
            Map.entry("ModelBudget", "Spend"),
            Map.entry("SandboxStatus", "Sandbox"),
            Map.entry("Pattern", "FiringCount"),
            Map.entry("Entry", "CircuitState"),
            Map.entry("CircuitState", "BreakerState"),
            Map.entry("Level", "ReplayLevel"),
            Map.entry("ReplayResult", "Replay"),
            Map.entry("Tool", "ToolName"),
            Map.entry("Sum", "Total"));

    private final Map<String, JavaType> typesByName = new ConcurrentHashMap<>();

    @Override
    public @Nullable Schema<?> resolve(
            AnnotatedType given, ModelConverterContext context, Iterator<ModelConverter> chain) {
        String canonical = io.swagger.v3.core.util.Json.mapper()
                .constructType(given.getType())
                .toCanonical();
        if (!canonical.startsWith(OURS)) {
            return chain.next().resolve(given, context, chain);
        }
        return schemaOf(Json.MAPPER.getTypeFactory().constructFromCanonical(canonical), context);
    }

    private Schema<?> schemaOf(JavaType type, ModelConverterContext context) {
        Class<?> raw = type.getRawClass();
        if (raw.getName().startsWith(OURS)) {
            JavaType named = typesByName.computeIfAbsent(nameOf(type), name -> type);
            Assert.state(named.equals(type), () -> type + " and " + named + " would have the same schema name.");
            context.defineModel(nameOf(type), definitionOf(type, context));
            return new Schema<>().$ref(nameOf(type));
        }
        if (type.isReferenceType()) {
            return schemaOf(type.getContentType(), context);
        }
        if (type.isCollectionLikeType()) {
            return new ArraySchema().items(schemaOf(type.getContentType(), context));
        }
        if (type.isMapLikeType()) {
            return new ObjectSchema().additionalProperties(schemaOf(type.getContentType(), context));
        }
        if (JsonNode.class.isAssignableFrom(raw)) {
            return new ObjectSchema().additionalProperties(true);
        }
        if (raw == BigDecimal.class) {
            return new StringSchema().pattern("^[0-9]+(\\.[0-9]+)?$").example("50.00");
        }
        if (raw == Currency.class || raw == URI.class) {
            return new StringSchema();
        }
        return raw == Object.class ? new Schema<>().nullable(true) : PrimitiveType.createProperty(raw);
    }

    private Schema<?> definitionOf(JavaType type, ModelConverterContext context) {
        if (type.isEnumType()) {
            return enumOf(List.of(type));
        }
        Schema<?> object = new ObjectSchema().properties(new LinkedHashMap<>());
        Map<String, WireField> fields = type.hasRawClass(ApiProblem.class)
                ? WireField.ofAny(List.of(ApiProblem.class, ProblemResponse.class))
                : WireField.of(type);
        fields.forEach((name, field) -> {
            object.addProperty(name, schemaOf(field, context));
            if (field.alwaysWritten()) {
                object.addRequiredItem(name);
            }
        });
        document(object, type.getRawClass());
        return object;
    }

    private Schema<?> schemaOf(WireField field, ModelConverterContext context) {
        var given = field.accessor().getAnnotation(io.swagger.v3.oas.annotations.media.Schema.class);
        JavaType type = given != null && given.implementation() != Void.class
                ? Json.MAPPER.constructType(given.implementation())
                : field.types().get(0);
        Schema<?> schema = field.types().size() > 1 ? enumOf(field.types()) : schemaOf(type, context);
        if (field.nullable()) {
            // OpenAPI 3.0 ignores whatever stands beside a reference, so a nullable field gets a copy of the
            // definition.
            schema = (schema.get$ref() == null
                            ? schema
                            : definitionOf(type, context).title(nameOf(type)))
                    .nullable(true);
            if (type.isEnumType()) {
                schema.addEnumItemObject(null);
            }
        }
        SchemaUtils.applyValidationsToSchema(schema, List.of(field.accessor().getAnnotations()), "3.0.1");
        document(schema, field.accessor());
        return schema;
    }

    private static Schema<?> enumOf(List<JavaType> types) {
        StringSchema schema = new StringSchema();
        types.stream()
                .flatMap(type -> Arrays.stream(type.getRawClass().getEnumConstants()))
                .map(constant -> Json.MAPPER.valueToTree(constant).asString())
                .distinct()
                .forEach(schema::addEnumItem);
        return schema;
    }

    private static void document(Schema<?> schema, AnnotatedElement source) {
        var given = source.getAnnotation(io.swagger.v3.oas.annotations.media.Schema.class);
        if (given != null && !given.description().isEmpty()) {
            schema.description(given.description());
        }
        if (given != null && !given.pattern().isEmpty()) {
            schema.pattern(given.pattern());
        }
        if (given != null && given.maxLength() < Integer.MAX_VALUE) {
            schema.maxLength(given.maxLength());
        }
    }

    /** A page is named after its content. A nested enum takes its owner's name too, since many are called Status. */
    private static String nameOf(JavaType type) {
        Class<?> raw = type.getRawClass();
        String prefix = raw == Page.class ? nameOf(type.containedType(0)) : "";
        if (raw.isEnum() && raw.isMemberClass()) {
            prefix = nameOf(Json.MAPPER.constructType(raw.getEnclosingClass()));
        }
        String name = prefix + raw.getSimpleName();
        return NAMES.getOrDefault(name, name.replaceFirst("Response$", ""));
    }
}
