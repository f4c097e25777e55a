package dev.paymentagent.support.web;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.support.Json;
import dev.paymentagent.support.JsonFields;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.Validator;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.stereotype.Component;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.node.ObjectNode;

/** Turns JSON or a query string into a request record. Every refusal is an {@link InvalidInputException} that names the field. */
@Component
public class RequestReader {

    private static final JsonMapper BODY = strictMapper(RequestValues.inBody());
    private static final JsonMapper QUERY = strictMapper(RequestValues.inQuery());

    private final Validator validator;

    public RequestReader(Validator validator) {
        this.validator = validator;
    }

    /** Binds and validates, as {@code @Valid @RequestBody} does. */
    public <T> T read(JsonNode json, Class<T> type) {
        return validated(bind(json, type));
    }

    /** Binds without validating. */
    public static <T> T bind(JsonNode json, Class<T> type) {
        return type.cast(bind(BODY, json, type));
    }

    static Object bindGeneric(JsonNode json, Type type) {
        return bind(BODY, json, type);
    }

    private static Object bind(JsonMapper mapper, JsonNode json, Type type) {
        JavaType target = mapper.constructType(type);
        if (target.isCollectionLikeType() ? !json.isArray() : !json.isObject()) {
            throw new InvalidInputException(FieldErrors.wrongShape(target.getRawClass()));
        }
        try {
            return mapper.treeToValue(json, target);
        } catch (JacksonException invalid) {
            throw new InvalidInputException(FieldErrors.describe(invalid));
        }
    }

    <T> T readQuery(Map<String, String[]> parameters, Class<T> type) {
        List<String> known = FieldErrors.fieldsOf(type);
        ObjectNode fields = QUERY.createObjectNode();
        parameters.forEach((name, values) -> {
            if (!known.contains(name) || values.length > 1) {
                throw new InvalidInputException("unknown or repeated parameter " + JsonFields.quoted(name)
                        + "; the parameters are " + String.join(", ", known));
            }
            fields.put(name, values[0]);
        });
        return validated(type.cast(bind(QUERY, fields, type)));
    }

    public <T> T validated(T request) {
        Set<ConstraintViolation<T>> violations = validator.validate(request);
        if (!violations.isEmpty()) {
            throw new InvalidInputException(FieldErrors.describe(violations));
        }
        return request;
    }

    private static JsonMapper strictMapper(SimpleModule values) {
        return Json.dialect(JsonMapper.builder())
                .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .enable(DeserializationFeature.USE_NULL_FOR_MISSING_REFERENCE_VALUES)
                .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
                .withCoercionConfigDefaults(coercion -> Arrays.stream(CoercionInputShape.values())
                        .forEach(shape -> coercion.setCoercion(shape, CoercionAction.Fail)))
                .changeDefaultNullHandling(nulls -> JsonSetter.Value.forContentNulls(Nulls.FAIL))
                .addModule(values)
                .build();
    }
}
