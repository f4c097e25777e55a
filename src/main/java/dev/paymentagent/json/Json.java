package dev.paymentagent.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.ToStringSerializer;

/** The JSON format of replies and of stored values: snake_case names, exact decimals as strings, and lower-case enums. */
public final class Json {

    public static final JsonMapper MAPPER = dialect(JsonMapper.builder()).build();

    private static final ClassValue<List<String>> FIELDS = new ClassValue<>() {
        @Override
        protected List<String> computeValue(Class<?> record) {
            return Arrays.stream(record.getRecordComponents()).map(Json::nameOf).toList();
        }
    };

    private Json() {}

    public static JsonMapper.Builder dialect(JsonMapper.Builder builder) {
        return builder.propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
                .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .addModule(new SimpleModule().addSerializer(BigDecimal.class, ToStringSerializer.instance));
    }

    /** The name that a record's component has in JSON. */
    public static String nameOf(RecordComponent component) {
        JsonProperty given = component.getAccessor().getAnnotation(JsonProperty.class);
        return given != null ? given.value() : snakeCase(component.getName());
    }

    public static String snakeCase(String javaName) {
        return javaName.replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
    }

    public static List<String> fieldsOf(Class<?> record) {
        return FIELDS.get(record);
    }

    public static boolean isRequired(RecordComponent component) {
        return !component.getAnnotatedType().isAnnotationPresent(Nullable.class);
    }

    public static String write(@Nullable Object value) {
        return MAPPER.writeValueAsString(value);
    }
}
