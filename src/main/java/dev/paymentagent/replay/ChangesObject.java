package dev.paymentagent.replay;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.support.Json;
import dev.paymentagent.support.JsonFields;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One object inside {@code changes}, read strictly. Names may be spelled as settings are, with hyphens. */
final class ChangesObject {
    private static final Pattern DURATION = Pattern.compile("([1-9]\\d{0,5})(ms|s|m)");

    private final String path;
    private final ObjectNode values = Json.MAPPER.createObjectNode();
    private final JsonFields fields;

    ChangesObject(String path, JsonNode json, List<String> names) {
        this.path = path;
        RecordedValueReader.require(json.isObject(), path, "must be an object");
        json.forEachEntry((name, value) -> RecordedValueReader.require(
                values.replace(name.replace('-', '_'), value) == null,
                path + "." + RecordedValueReader.key(name),
                "is given twice"));
        fields = JsonFields.at(path, values, names.toArray(String[]::new));
    }

    String path() {
        return path;
    }

    boolean has(String name) {
        return fields.has(name);
    }

    JsonNode node(String name) {
        return fields.node(name);
    }

    ChangesObject section(String name, List<String> names) {
        return new ChangesObject(path + "." + name, has(name) ? node(name) : Json.MAPPER.createObjectNode(), names);
    }

    @Nullable
    String text(String name, int maxLength) {
        return has(name) ? located(() -> requireNonNull(fields.text(name, maxLength))) : null;
    }

    boolean flag(String name) {
        return located(() -> fields.requiredBoolean(name));
    }

    /** Zero or more. */
    @Nullable
    BigDecimal decimal(String name) {
        if (!has(name)) {
            return null;
        }
        return node(name).asString("").matches("0+(\\.0+)?")
                ? BigDecimal.ZERO
                : located(() -> fields.requiredPositive(name));
    }

    @Nullable
    Integer whole(String name) {
        if (!has(name)) {
            return null;
        }
        String digits = node(name).asString("");
        RecordedValueReader.require(
                digits.matches("\\d{1,9}"), path + "." + name, "must be a whole number of at most 9 digits");
        return Integer.valueOf(digits);
    }

    @Nullable
    Duration duration(String name) {
        if (!has(name)) {
            return null;
        }
        Matcher parts = DURATION.matcher(node(name).asString(""));
        RecordedValueReader.require(
                parts.matches(), path + "." + name, "must be a time such as \"500ms\", \"20s\" or \"2m\"");
        ChronoUnit unit = switch (parts.group(2)) {
            case "ms" -> ChronoUnit.MILLIS;
            case "s" -> ChronoUnit.SECONDS;
            default -> ChronoUnit.MINUTES;
        };
        return Duration.of(Long.parseLong(parts.group(1)), unit);
    }

    private <T> T located(Supplier<T> read) {
        try {
            return read.get();
        } catch (InvalidInputException invalid) {
            throw new InvalidInputException(path + "." + invalid.getMessage());
        }
    }
}
