package dev.paymentagent.circuit;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.circuit.StateReport.Entry;
import dev.paymentagent.circuit.state.CircuitState;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.support.JsonFields;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One breaker's metrics from another system. A wrong value is refused; a missing one is never guessed. */
final class ReportedMetrics {

    private static final int MAX_NAME_LENGTH = 200;
    private static final String LAST_FAILURE = "last_failure_timestamp";
    private static final String[] FIELDS = {
        "name", "breaker", "failure_count", "threshold", "cooldown_period_seconds", LAST_FAILURE
    };

    private final JsonNode metrics;
    private final int index;
    private final List<String> missing = new ArrayList<>();

    ReportedMetrics(JsonNode metrics, int index) {
        this.metrics = metrics;
        this.index = index;
    }

    Entry judge(Instant now) {
        checkShape();
        String name = name();
        Integer failures = wholeNumber("failure_count", 0);
        Integer threshold = wholeNumber("threshold", 1);
        Integer cooldownSeconds = wholeNumber("cooldown_period_seconds", 0);
        boolean neverFailed =
                Objects.equals(failures, 0) && metrics.path(LAST_FAILURE).isNull();
        Instant lastFailure = neverFailed ? null : lastFailure();

        CircuitState state = CircuitState.UNKNOWN;
        long remainingSeconds = 0;
        if (missing.isEmpty() && requireNonNull(failures) < requireNonNull(threshold)) {
            state = CircuitState.CLOSED;
        } else if (missing.isEmpty()) {
            remainingSeconds = StateReport.secondsRoundedUp(
                    Duration.between(now, requireNonNull(lastFailure)).plusSeconds(requireNonNull(cooldownSeconds)));
            state = remainingSeconds > 0 ? CircuitState.OPEN : CircuitState.HALF_OPEN;
        }
        return new Entry(
                name,
                state,
                false,
                failures,
                threshold,
                cooldownSeconds == null ? null : Long.valueOf(cooldownSeconds.longValue()),
                remainingSeconds,
                state == CircuitState.HALF_OPEN,
                List.copyOf(missing));
    }

    private void checkShape() {
        if (!metrics.isObject()) {
            throw new InvalidInputException("[" + index + "] must be an object of breaker metrics");
        }
        JsonFields.at("[" + index + "]", metrics, FIELDS);
        if (metrics.hasNonNull("name") && metrics.hasNonNull("breaker")) {
            throw refuse("breaker", "is another word for name. Give only one of them");
        }
    }

    private @Nullable String name() {
        String field = metrics.hasNonNull("breaker") ? "breaker" : "name";
        if (lacks(field)) {
            return null;
        }
        String name = metrics.path(field).stringValue("");
        if (name.isBlank() || name.length() > MAX_NAME_LENGTH || name.chars().anyMatch(Character::isISOControl)) {
            throw refuse(field, "must be text of 1 to " + MAX_NAME_LENGTH + " characters, with no control character");
        }
        return name;
    }

    private @Nullable Integer wholeNumber(String field, int least) {
        if (lacks(field)) {
            return null;
        }
        JsonNode value = metrics.path(field);
        if (!value.isNumber() || !value.canConvertToInt() || value.intValue() < least) {
            throw refuse(field, "must be a whole number from " + least + " to " + Integer.MAX_VALUE);
        }
        return value.intValue();
    }

    private @Nullable Instant lastFailure() {
        if (lacks(LAST_FAILURE)) {
            return null;
        }
        try {
            return OffsetDateTime.parse(metrics.path(LAST_FAILURE).stringValue(""))
                    .toInstant();
        } catch (DateTimeParseException unreadable) {
            throw refuse(LAST_FAILURE, "must be an ISO 8601 time with an offset, such as 2026-03-02T09:00:00Z");
        }
    }

    private boolean lacks(String field) {
        if (metrics.hasNonNull(field)) {
            return false;
        }
        missing.add(field);
        return true;
    }

    private InvalidInputException refuse(String field, String why) {
        return new InvalidInputException("[" + index + "]." + field + " " + why);
    }
}
