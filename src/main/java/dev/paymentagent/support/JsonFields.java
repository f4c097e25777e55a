package dev.paymentagent.support;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads a JSON object strictly. Every refusal is an {@link InvalidInputException} that names the field. */
public final class JsonFields {

    private static final int MAX_TEXT = 255;

    private final JsonNode object;

    private JsonFields(JsonNode object) {
        this.object = object;
    }

    public static JsonFields of(JsonNode object, String... known) {
        if (!object.isObject()) {
            throw new InvalidInputException("expected a JSON object with the fields " + String.join(", ", known));
        }
        for (String name : object.propertyNames()) {
            if (!Arrays.asList(known).contains(name)) {
                throw new InvalidInputException(
                        "unknown field " + StrictJson.quoted(name) + "; the fields are " + String.join(", ", known));
            }
        }
        return new JsonFields(object);
    }

    /** For an object inside a body: an unknown field is refused with the object's {@code path}. */
    public static JsonFields at(String path, JsonNode object, String... known) {
        try {
            return of(object, known);
        } catch (InvalidInputException unknown) {
            throw new InvalidInputException(path + " has an " + unknown.getMessage());
        }
    }

    public boolean has(String name) {
        return object.hasNonNull(name);
    }

    public JsonNode node(String name) {
        return object.path(name);
    }

    public @Nullable String text(String name) {
        return text(name, MAX_TEXT);
    }

    public @Nullable String text(String name, int maxLength) {
        return has(name) ? textOf(name, object.get(name), maxLength) : null;
    }

    public String requiredText(String name) {
        return textOf(name, required(name), MAX_TEXT);
    }

    public List<String> texts(String name, int maxCount) {
        JsonNode array = object.path(name);
        if (has(name) && (!array.isArray() || array.size() > maxCount)) {
            throw new InvalidInputException(name + " must be an array of at most " + maxCount + " strings");
        }
        return array.valueStream().map(item -> textOf(name, item, MAX_TEXT)).toList();
    }

    public boolean requiredBoolean(String name) {
        if (!required(name).isBoolean()) {
            throw new InvalidInputException(name + " must be true or false");
        }
        return object.get(name).booleanValue();
    }

    /** A decimal string or a JSON number, read exactly, and above zero. */
    public @Nullable BigDecimal positive(String name) {
        return has(name) ? requiredPositive(name) : null;
    }

    public @Nullable Long whole(String name) {
        BigDecimal number = positive(name);
        if (number != null && number.scale() > 0) {
            throw new InvalidInputException(name + " must be a whole number");
        }
        return number == null ? null : number.longValueExact();
    }

    public BigDecimal requiredPositive(String name) {
        JsonNode value = required(name);
        BigDecimal number;
        try {
            number = value.isNumber() ? value.decimalValue() : Money.decimal(value.isString() ? value.asString() : "");
        } catch (InvalidInputException | JacksonException notDecimal) {
            throw new InvalidInputException(name + " must be a positive decimal such as \"50.00\", with no separators");
        }
        // Checked before any arithmetic: 1e999999999 is a valid JSON number.
        if (number.scale() > 40 || number.precision() - (long) number.scale() > 12) {
            throw new InvalidInputException(name + " is out of range: at most 12 whole digits and 40 decimals");
        }
        if (number.signum() <= 0) {
            throw new InvalidInputException(name + " must be more than zero");
        }
        return new BigDecimal(number.stripTrailingZeros().toPlainString());
    }

    /** Text from a query, header or path, under the same rules as a field. */
    public static String clean(String name, String text) {
        return clean(name, text, MAX_TEXT);
    }

    private JsonNode required(String name) {
        if (!has(name)) {
            throw new InvalidInputException(name + " is required");
        }
        return object.get(name);
    }

    private static String textOf(String name, JsonNode value, int maxLength) {
        if (!value.isString()) {
            throw new InvalidInputException(name + " must be a string");
        }
        return clean(name, value.asString(), maxLength);
    }

    private static String clean(String name, String text, int maxLength) {
        if (text.codePoints().anyMatch(point -> point == 0 || Character.getType(point) == Character.SURROGATE)) {
            throw new InvalidInputException(name + " must not contain a NUL character or half a surrogate pair");
        }
        String clean = Normalizer.normalize(text, Normalizer.Form.NFC).strip();
        if (clean.isEmpty()) {
            throw new InvalidInputException(name + " must not be blank");
        }
        if (clean.codePointCount(0, clean.length()) > maxLength) {
            throw new InvalidInputException(name + " must be at most " + maxLength + " characters");
        }
        return clean;
    }
}
