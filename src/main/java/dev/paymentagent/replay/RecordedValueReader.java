package dev.paymentagent.replay;

import static java.util.stream.Collectors.joining;

import dev.paymentagent.agent.api.HasStoredForm;
import dev.paymentagent.agent.api.PaymentSummary;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.support.Json;
import dev.paymentagent.support.JsonFields;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads the decider's values from a file that anyone may have edited. Errors name the place, and quote no value. */
final class RecordedValueReader {
    private static final int MAX_DIGITS = 100;
    private static final long MAX_SECONDS = Duration.ofDays(365L * 10_000).toSeconds();

    private RecordedValueReader() {}

    static <T> T read(String path, JsonNode json, Class<T> type) {
        require(json.isObject(), path, "must be an object");
        T value;
        try {
            value = Json.MAPPER.treeToValue(json, type);
        } catch (JacksonException | IllegalArgumentException | ArithmeticException | DateTimeException unreadable) {
            throw new InvalidInputException(path + placeOf(unreadable) + " is missing or has the wrong form");
        }
        check(path, value);
        return value;
    }

    static void require(boolean holds, String path, String problem) {
        if (!holds) {
            throw new InvalidInputException(path + " " + problem);
        }
    }

    /** A name from the input, safe to print. */
    static String key(String name) {
        return name.matches("[\\w/.:-]{1,64}") ? name : JsonFields.quoted(name);
    }

    private static String placeOf(RuntimeException failure) {
        return failure instanceof JacksonException located
                ? located.getPath().stream()
                        .map(step -> step.getPropertyName() == null
                                ? "[" + step.getIndex() + "]"
                                : "." + key(step.getPropertyName()))
                        .collect(joining())
                : "";
    }

    /** Jackson fills a missing field with null, and takes numbers that no arithmetic could finish with. */
    private static void check(String path, @Nullable Object value) {
        require(value != null, path, "is missing");
        if (value instanceof HasStoredForm mapped) {
            check(path, mapped.storedForm());
        } else if (value instanceof Record fields) {
            for (RecordComponent field : fields.getClass().getRecordComponents()) {
                Object held = valueOf(field, fields);
                if (held != null || !field.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                    check(path + "." + Json.nameOf(field), held);
                }
            }
            if (value instanceof PaymentSummary payment) {
                checkAmounts(path, payment);
            }
        } else if (value instanceof List<?> items) {
            for (int i = 0; i < items.size(); i++) {
                check(path + "[" + i + "]", items.get(i));
            }
        } else if (value instanceof Map<?, ?> entries) {
            entries.forEach((name, held) -> check(path + "." + key(name.toString()), held));
        } else {
            require(inRange(value), path, "is out of range");
        }
    }

    private static void checkAmounts(String path, PaymentSummary payment) {
        try {
            require(!payment.refundable().exceeds(payment.money().amount()), "refunded", "must not be negative");
        } catch (InvalidInputException unpayable) {
            throw new InvalidInputException(path + ": " + unpayable.getMessage());
        }
    }

    private static boolean inRange(@Nullable Object value) {
        if (value instanceof BigDecimal number) {
            return number.precision() <= MAX_DIGITS && Math.abs((long) number.scale()) <= MAX_DIGITS;
        }
        long seconds = value instanceof Duration span
                ? span.toSeconds()
                : value instanceof Instant instant ? instant.getEpochSecond() : 0;
        return seconds > -MAX_SECONDS && seconds < MAX_SECONDS;
    }

    private static @Nullable Object valueOf(RecordComponent field, Record fields) {
        try {
            return field.getAccessor().invoke(fields);
        } catch (ReflectiveOperationException notPublic) {
            throw new IllegalStateException(notPublic);
        }
    }
}
