package dev.paymentagent.app;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.paymentagent.json.Json;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotationUtils;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.introspect.ClassIntrospector;

/**
 * One field of a type's JSON. {@code @Nullable} says whether it can lack a value, and {@code @JsonInclude} whether it is then
 * null or left out.
 *
 * @param types has several entries if the variants of a sealed type give the field different enums
 */
record WireField(List<JavaType> types, Method accessor, boolean alwaysWritten, boolean nullable) {

    /** The fields by name, with those of every {@code @JsonUnwrapped} part, and of every record of a sealed type. */
    static Map<String, WireField> of(JavaType type) {
        Class<?> raw = type.getRawClass();
        if (raw.isSealed()) {
            return ofAny(Arrays.stream(raw.getPermittedSubclasses())
                    .filter(Class::isRecord)
                    .toList());
        }
        ClassIntrospector jackson = Json.MAPPER.serializationConfig().classIntrospectorInstance();
        Map<String, WireField> fields = new LinkedHashMap<>();
        for (BeanPropertyDefinition property : jackson.introspectForSerialization(
                        type, jackson.introspectClassAnnotations(type))
                .findProperties()) {
            if (!property.hasGetter() || isIgnored(property.getName(), raw)) {
                continue;
            }
            Method accessor = property.getGetter().getAnnotated();
            boolean optional = accessor.getAnnotatedReturnType().isAnnotationPresent(Nullable.class);
            if (accessor.isAnnotationPresent(JsonUnwrapped.class)) {
                of(property.getPrimaryType())
                        .forEach((name, field) -> fields.put(name, optional ? field.sometimesAbsent() : field));
            } else {
                JsonInclude.Include inclusion = inclusion(accessor, raw);
                boolean omitted = inclusion == JsonInclude.Include.NON_EMPTY
                        || (optional && inclusion == JsonInclude.Include.NON_NULL);
                fields.put(
                        property.getName(),
                        new WireField(
                                List.of(property.getGetter().getType()), accessor, !omitted, optional && !omitted));
            }
        }
        return fields;
    }

    /** The fields of a value that may be of any of the types. Generated clients handle one object better than a {@code oneOf}. */
    static Map<String, WireField> ofAny(List<Class<?>> types) {
        List<Map<String, WireField>> variants =
                types.stream().map(type -> of(Json.MAPPER.constructType(type))).toList();
        Map<String, WireField> fields = new LinkedHashMap<>();
        variants.forEach(variant -> variant.forEach((name, field) -> fields.merge(name, field, WireField::or)));
        fields.replaceAll((name, field) ->
                variants.stream().allMatch(variant -> variant.containsKey(name)) ? field : field.sometimesAbsent());
        return fields;
    }

    private static boolean isIgnored(String name, Class<?> owner) {
        JsonIgnoreProperties ignored = AnnotationUtils.findAnnotation(owner, JsonIgnoreProperties.class);
        return ignored != null && List.of(ignored.value()).contains(name);
    }

    private static JsonInclude.Include inclusion(Method accessor, Class<?> owner) {
        JsonInclude given = accessor.isAnnotationPresent(JsonInclude.class)
                ? accessor.getAnnotation(JsonInclude.class)
                : AnnotationUtils.findAnnotation(owner, JsonInclude.class);
        return given == null ? JsonInclude.Include.ALWAYS : given.value();
    }

    private WireField or(WireField other) {
        return new WireField(
                Stream.concat(types.stream(), other.types.stream()).distinct().toList(),
                accessor,
                alwaysWritten && other.alwaysWritten,
                nullable || other.nullable);
    }

    private WireField sometimesAbsent() {
        return new WireField(types, accessor, false, nullable);
    }
}
