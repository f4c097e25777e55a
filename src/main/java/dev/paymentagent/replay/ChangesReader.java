package dev.paymentagent.replay;

import static dev.paymentagent.replay.RecordedValues.require;
import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.ThresholdSettings;
import dev.paymentagent.caller.Tool;
import dev.paymentagent.decision.Thresholds;
import dev.paymentagent.json.Json;
import dev.paymentagent.json.JsonBinder;
import dev.paymentagent.json.RequestValues;
import dev.paymentagent.json.StrictJson;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.SettingException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads {@link Changes}. They may be written as settings are: with hyphens in names, and with times such as "20s". */
final class ChangesReader {

    private static final Pattern DURATION = Pattern.compile("([1-9]\\d{0,5})(ms|s|m)");
    private static final Map<String, ChronoUnit> UNITS =
            Map.of("ms", ChronoUnit.MILLIS, "s", ChronoUnit.SECONDS, "m", ChronoUnit.MINUTES);
    private static final JsonBinder BINDER = JsonBinder.strict(RequestValues.inBody()
            .addDeserializer(BigDecimal.class, RequestValues.reading(ChangesReader::zeroOrMore))
            .addDeserializer(Integer.class, RequestValues.reading(ChangesReader::wholeNumber))
            .addDeserializer(Long.class, RequestValues.reading(parser -> (long) wholeNumber(parser)))
            .addDeserializer(Duration.class, RequestValues.reading(ChangesReader::duration)));

    private ChangesReader() {}

    /** @throws InvalidInputException naming the field that is wrong */
    public static Changes read(JsonNode json) {
        ObjectNode fields = object("changes", json, ChangesReader::underscored);
        ObjectNode limits = object("changes.limits", fields.path("limits"), ChangesReader::currency);
        limits.properties()
                .forEach(one -> one.setValue(
                        object("changes.limits." + one.getKey(), one.getValue(), ChangesReader::underscored)));
        fields.set("limits", limits).set("tools", tools(fields)).set("thresholds", thresholds(fields));
        Changes changes = BINDER.bind("changes", fields, Changes.class);
        try {
            changes.thresholds().over("changes.thresholds", Thresholds.DEFAULTS);
        } catch (SettingException tooLow) {
            throw new InvalidInputException(underscored(requireNonNull(tooLow.getMessage())));
        }
        return changes;
    }

    /** Thresholds may also stand directly among the changes. This takes those out of {@code changes}. */
    private static ObjectNode thresholds(ObjectNode changes) {
        ObjectNode thresholds = object("changes.thresholds", changes.path("thresholds"), ChangesReader::underscored);
        for (String name : Json.fieldsOf(ThresholdSettings.class)) {
            if (changes.hasNonNull(name)) {
                require(
                        !changes.hasNonNull("thresholds"),
                        "changes." + name,
                        "belongs in changes.thresholds with the others");
                thresholds.set(name, changes.get(name));
            }
            changes.remove(name);
        }
        return thresholds;
    }

    private static ObjectNode tools(ObjectNode changes) {
        ObjectNode tools = object("changes.tools", changes.path("tools"), ChangesReader::underscored);
        List<String> known = Arrays.stream(Tool.values()).map(Tool::toolName).toList();
        tools.propertyNames()
                .forEach(name -> require(
                        known.contains(name), "changes.tools", "has an " + JsonBinder.unknownField(name, known)));
        return tools;
    }

    /** A copy of the object, with each name in its standard spelling. It is empty if the object was left out. */
    private static ObjectNode object(String path, JsonNode json, UnaryOperator<String> spelling) {
        require(json.isObject() || json.isMissingNode() || json.isNull(), path, "must be an object");
        ObjectNode copy = Json.MAPPER.createObjectNode();
        json.forEachEntry((name, value) -> require(
                copy.replace(spelling.apply(name), value) == null,
                path + "." + StrictJson.printable(name),
                "is given twice"));
        return copy;
    }

    private static String underscored(String name) {
        return name.replace('-', '_');
    }

    private static String currency(String code) {
        try {
            return Money.currency(code).getCurrencyCode();
        } catch (InvalidInputException unknown) {
            throw new InvalidInputException("changes.limits." + StrictJson.printable(code)
                    + " is not a currency: give limits under a code such as USD");
        }
    }

    private static BigDecimal zeroOrMore(JsonParser parser) {
        return parser.getString().matches("0+(\\.0+)?") ? BigDecimal.ZERO : RequestValues.positiveDecimal(parser);
    }

    private static int wholeNumber(JsonParser parser) {
        if (!parser.getString().matches("\\d{1,9}")) {
            throw new InvalidInputException("must be a whole number of at most 9 digits");
        }
        return Integer.parseInt(parser.getString());
    }

    private static Duration duration(JsonParser parser) {
        Matcher parts = DURATION.matcher(parser.getString());
        if (!parts.matches()) {
            throw new InvalidInputException("must be a time such as \"500ms\", \"20s\" or \"2m\"");
        }
        return Duration.of(Long.parseLong(parts.group(1)), requireNonNull(UNITS.get(parts.group(2))));
    }
}
