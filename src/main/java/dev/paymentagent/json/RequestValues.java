package dev.paymentagent.json;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.Currency;
import java.util.function.Function;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.module.SimpleModule;

/**
 * How each scalar type is read from a request. Jackson's defaults would coerce one type into another, and round numbers.
 * A refusal states only the rule, and {@link JsonBinder} puts the field's path before it.
 */
public final class RequestValues {

    private static final String DECIMAL_RULE = "must be a positive decimal such as \"50.00\", with no separators";
    private static final String BOOLEAN_RULE = "must be true or false";
    private static final String WHOLE_RULE = "must be a whole number";
    private static final String TIME_RULE = "must be a time such as 2026-03-01T12:00:00Z, or a date";

    /** For {@code @JsonDeserialize} on a limit, which may be zero, or as large as a limit in the settings. */
    public static final class ZeroOrMore extends ValueDeserializer<BigDecimal> {
        @Override
        public BigDecimal deserialize(JsonParser parser, DeserializationContext context) {
            BigDecimal number = decimal(parser, 15);
            require(number.signum() >= 0, "must not be negative");
            return number;
        }
    }

    /** Writes what {@link ZeroOrMore} reads, so never an exponent. */
    public static final class WithoutExponent extends ValueSerializer<BigDecimal> {
        @Override
        public void serialize(BigDecimal number, JsonGenerator json, SerializationContext context) {
            json.writeString(number.toPlainString());
        }
    }

    private RequestValues() {}

    public static SimpleModule inBody() {
        return new SimpleModule("body")
                .addDeserializer(String.class, reading(RequestValues::text))
                .addDeserializer(BigDecimal.class, reading(RequestValues::positiveDecimal))
                .addDeserializer(Long.class, reading(RequestValues::positiveLong))
                .addDeserializer(Integer.class, reading(RequestValues::integer))
                .addDeserializer(Boolean.class, reading(RequestValues::bool))
                .addDeserializer(OffsetDateTime.class, reading(RequestValues::timeWithOffset));
    }

    /** In a query string every value arrives as text. A date stands for the start of that day in the zone. */
    public static SimpleModule inQuery(ZoneId zone) {
        return new SimpleModule("query")
                .addDeserializer(String.class, reading(RequestValues::text))
                .addDeserializer(
                        Integer.class,
                        reading(parser -> Integer.valueOf(matching(parser, "0|[1-9][0-9]{0,8}", WHOLE_RULE))))
                .addDeserializer(
                        Boolean.class,
                        reading(parser -> Boolean.valueOf(matching(parser, "(?i)true|false", BOOLEAN_RULE))))
                .addDeserializer(BigDecimal.class, reading(RequestValues::positiveDecimal))
                .addDeserializer(Instant.class, reading(parser -> timeOrDate(parser, zone)));
    }

    /** Reads currencies and enums as text first, so that their errors are the same as those of any other text. */
    static SimpleModule codes() {
        return new SimpleModule("codes")
                .addDeserializer(Currency.class, reading(RequestValues::currency))
                .setDeserializerModifier(new ValueDeserializerModifier() {
                    @Override
                    public ValueDeserializer<?> modifyEnumDeserializer(
                            DeserializationConfig config,
                            JavaType type,
                            BeanDescription.Supplier bean,
                            ValueDeserializer<?> usual) {
                        return reading(parser -> constant(text(parser), type.getRawClass()));
                    }
                });
    }

    static void require(boolean condition, String rule) {
        if (!condition) {
            throw new InvalidInputException(rule);
        }
    }

    private static String text(JsonParser parser) {
        return RequestText.read(parser, RequestText.MAX_LENGTH);
    }

    /** Reads a decimal string or a JSON number exactly. Trailing zeros are dropped, so that 50 equals "50.00". */
    public static BigDecimal positiveDecimal(JsonParser parser) {
        BigDecimal number = decimal(parser, 12);
        require(number.signum() > 0, "must be more than zero");
        return number;
    }

    private static BigDecimal decimal(JsonParser parser, int wholeDigits) {
        BigDecimal number;
        try {
            number = parser.currentToken().isNumeric() ? parser.getDecimalValue() : Money.decimal(parser.getString());
        } catch (InvalidInputException | JacksonException notDecimal) {
            throw new InvalidInputException(DECIMAL_RULE);
        }
        // The size is checked before any arithmetic, because 1e999999999 is a valid JSON number.
        require(
                number.scale() <= 40 && number.precision() - (long) number.scale() <= wholeDigits,
                "is out of range: at most " + wholeDigits + " whole digits and 40 decimals");
        return new BigDecimal(number.stripTrailingZeros().toPlainString());
    }

    private static Long positiveLong(JsonParser parser) {
        BigDecimal number = positiveDecimal(parser);
        require(number.scale() <= 0, WHOLE_RULE);
        return number.longValueExact();
    }

    private static Integer integer(JsonParser parser) {
        JsonNode value = parser.readValueAsTree();
        require(value.isNumber() && value.canConvertToInt(), WHOLE_RULE + " up to " + Integer.MAX_VALUE);
        return value.intValue();
    }

    private static Boolean bool(JsonParser parser) {
        require(parser.currentToken().isBoolean(), BOOLEAN_RULE);
        return parser.getBooleanValue();
    }

    private static Currency currency(JsonParser parser) {
        String code = text(parser);
        try {
            return Money.currency(code);
        } catch (InvalidInputException unknown) {
            throw new InvalidInputException(requireNonNull(unknown.getMessage()).replaceFirst("^currency ", ""));
        }
    }

    private static Object constant(String word, Class<?> type) {
        return Arrays.stream(type.getEnumConstants())
                .filter(constant -> ((Enum<?>) constant).name().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(JsonBinder.ruleFor(type)));
    }

    private static OffsetDateTime timeWithOffset(JsonParser parser) {
        try {
            return OffsetDateTime.parse(parser.getString());
        } catch (DateTimeParseException unreadable) {
            throw new InvalidInputException("must be an ISO 8601 time with an offset, such as 2026-03-02T09:00:00Z");
        }
    }

    private static Instant timeOrDate(JsonParser parser, ZoneId zone) {
        String text = matching(parser, "\\d{4}-.*", TIME_RULE);
        try {
            return text.length() == 10
                    ? LocalDate.parse(text).atStartOfDay(zone).toInstant()
                    : Instant.parse(text);
        } catch (DateTimeParseException unreadable) {
            throw new InvalidInputException(TIME_RULE);
        }
    }

    private static String matching(JsonParser parser, String pattern, String rule) {
        String text = text(parser);
        require(text.matches(pattern), rule);
        return text;
    }

    public static <T> ValueDeserializer<T> reading(Function<JsonParser, T> read) {
        return new ValueDeserializer<>() {
            @Override
            public T deserialize(JsonParser parser, DeserializationContext context) {
                return read.apply(parser);
            }
        };
    }
}
