package dev.paymentagent.web;

import dev.paymentagent.calendar.CompanyCalendar;
import dev.paymentagent.json.Json;
import dev.paymentagent.json.JsonBinder;
import dev.paymentagent.json.RequestValues;
import dev.paymentagent.json.StrictJson;
import dev.paymentagent.payment.InvalidInputException;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.Validator;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns JSON or a query string into a request record. Every refusal is an {@link InvalidInputException} that names the field. */
@Component
public class RequestReader {

    private static final JsonBinder BODY = JsonBinder.strict(RequestValues.inBody());

    private final Validator validator;
    private final JsonBinder query;

    public RequestReader(Validator validator, CompanyCalendar calendar) {
        this.query = JsonBinder.strict(RequestValues.inQuery(calendar.timeZone()));
        this.validator = validator;
    }

    /** Binds and validates, as {@code @Valid @RequestBody} does. */
    public <T> T read(JsonNode json, Class<T> type) {
        return validated(bind(json, type));
    }

    /** Binds without validating. */
    public static <T> T bind(JsonNode json, Class<T> type) {
        return BODY.bind(json, type);
    }

    static Object bindGeneric(JsonNode json, Type type) {
        return BODY.bindGeneric("", json, type);
    }

    /** @param known every parameter of the route, of which the record may have only some */
    <T> T readQuery(Map<String, String[]> parameters, List<String> known, Class<T> type) {
        ObjectNode fields = Json.MAPPER.createObjectNode();
        parameters.forEach((name, values) -> {
            if (!known.contains(name) || values.length > 1) {
                throw new InvalidInputException("unknown or repeated parameter " + StrictJson.quoted(name)
                        + "; the parameters are " + String.join(", ", known));
            }
            fields.put(name, values[0]);
        });
        return validated(query.bind(fields.retain(Json.fieldsOf(type)), type));
    }

    public <T> T validated(T request) {
        Set<ConstraintViolation<T>> violations = validator.validate(request);
        if (!violations.isEmpty()) {
            throw new InvalidInputException(FieldErrors.describe(violations));
        }
        return request;
    }
}
