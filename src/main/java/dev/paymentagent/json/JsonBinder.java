package dev.paymentagent.json;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.paymentagent.payment.InvalidInputException;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.exc.InvalidNullException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.exc.ValueInstantiationException;
import tools.jackson.databind.json.JsonMapper;

/**
 * Binds JSON that someone else wrote to a record. Jackson's own messages quote the input, so every error is reworded as
 * an {@link InvalidInputException} with the field's path and the rule that it broke.
 */
public final class JsonBinder {

    /** Reads values as a request body's are read, and requires every component that is not {@code @Nullable}. */
    public static final JsonBinder STANDARD =
            strict(RequestValues.inBody(), RequestValues.codes(), RequiredComponents.module());

    private final JsonMapper mapper;

    private JsonBinder(JsonMapper.Builder builder, JacksonModule... modules) {
        this.mapper = builder.changeDefaultNullHandling(nulls -> JsonSetter.Value.forContentNulls(Nulls.FAIL))
                .addModules(modules)
                .build();
    }

    /** Refuses unknown fields, and never converts a value of one type to another. */
    public static JsonBinder strict(JacksonModule... modules) {
        JsonMapper.Builder builder = Json.dialect(JsonMapper.builder())
                .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .enable(DeserializationFeature.USE_NULL_FOR_MISSING_REFERENCE_VALUES)
                .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
                .withCoercionConfigDefaults(coercion -> Arrays.stream(CoercionInputShape.values())
                        .forEach(shape -> coercion.setCoercion(shape, CoercionAction.Fail)));
        return new JsonBinder(builder, modules);
    }

    /** Reads what {@link Json#MAPPER} writes, and ignores unknown fields. */
    public static JsonBinder lenient(JacksonModule... modules) {
        return new JsonBinder(Json.dialect(JsonMapper.builder()), modules);
    }

    public <T> T bind(JsonNode json, Class<T> type) {
        return bind("", json, type);
    }

    /** @param path where the JSON stands in its document, or empty if it is the whole document */
    public <T> T bind(String path, JsonNode json, Class<T> type) {
        return type.cast(bindGeneric(path, json, type));
    }

    public Object bindGeneric(String path, JsonNode json, Type type) {
        JavaType target = mapper.constructType(type);
        if (target.isCollectionLikeType() ? !json.isArray() : !json.isObject()) {
            throw wrongShape(path, target.getRawClass());
        }
        try {
            return mapper.treeToValue(json, target);
        } catch (JacksonException invalid) {
            throw new InvalidInputException(describe(path, invalid));
        }
    }

    /** Jackson reports an unknown field last. This reports it before any other mistake. */
    public static void requireKnownFields(JsonNode json, Class<? extends Record> type) {
        if (!json.isObject()) {
            throw wrongShape("", type);
        }
        for (String name : json.propertyNames()) {
            if (!Json.fieldsOf(type).contains(name)) {
                throw new InvalidInputException(unknownField(name, Json.fieldsOf(type)));
            }
        }
    }

    public static String unknownField(String name, Collection<String> known) {
        return "unknown field " + StrictJson.quoted(name) + "; "
                + (known.isEmpty() ? "this route takes no fields" : "the fields are " + String.join(", ", known));
    }

    private static InvalidInputException wrongShape(String path, Class<?> type) {
        if (!path.isEmpty() || !type.isRecord()) {
            return new InvalidInputException((path.isEmpty() ? "The body" : path) + " " + ruleFor(type));
        }
        String fields = String.join(", ", Json.fieldsOf(type));
        return new InvalidInputException(
                "expected a JSON object with " + (fields.isEmpty() ? "no fields" : "the fields " + fields));
    }

    private static String describe(String root, JacksonException invalid) {
        List<JacksonException.Reference> steps = invalid.getPath();
        if (invalid instanceof UnrecognizedPropertyException unknown) {
            String owner = join(root, steps.subList(0, steps.size() - 1));
            return (owner.isEmpty() ? "" : owner + " has an ")
                    + unknownField(unknown.getPropertyName(), allowedFields(unknown.getReferringClass()));
        }
        String path = join(root, steps);
        if (invalid.getCause() instanceof InvalidInputException rule) {
            // A record's constructor names the field itself. A deserializer states only the rule.
            String separator = invalid instanceof ValueInstantiationException ? ": " : " ";
            return (path.isEmpty() ? "" : path + separator) + rule.getMessage();
        }
        if (invalid instanceof InvalidNullException && !path.endsWith("]")) {
            return path + " is required";
        }
        return path + " "
                + (invalid instanceof MismatchedInputException mismatch
                        ? ruleFor(mismatch.getTargetType())
                        : "is not valid");
    }

    private static List<String> allowedFields(Class<?> record) {
        JsonIgnoreProperties ignored = record.getAnnotation(JsonIgnoreProperties.class);
        return Stream.concat(
                        Json.fieldsOf(record).stream(), ignored == null ? Stream.empty() : Stream.of(ignored.value()))
                .toList();
    }

    static String ruleFor(@Nullable Class<?> type) {
        if (type == null) {
            return "has the wrong type";
        } else if (type.isEnum()) {
            return Arrays.stream(type.getEnumConstants())
                    .map(constant -> EnumNames.of((Enum<?>) constant))
                    .collect(joining(", ", "must be one of ", ""));
        } else if (type == String.class) {
            return "must be a string";
        } else if (Collection.class.isAssignableFrom(type)) {
            return "must be an array";
        }
        return type.isRecord() || Map.class.isAssignableFrom(type) ? "must be an object" : "has the wrong form";
    }

    private static String join(String root, List<JacksonException.Reference> steps) {
        return steps.stream()
                .map(step -> step.getPropertyName() == null
                        ? "[" + step.getIndex() + "]"
                        : "." + StrictJson.printable(step.getPropertyName()))
                .collect(joining("", root, ""))
                .replaceFirst("^\\.", "");
    }
}
