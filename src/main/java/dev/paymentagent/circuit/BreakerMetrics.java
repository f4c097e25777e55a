package dev.paymentagent.circuit;

import static java.util.Objects.requireNonNull;

import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.Pattern;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.deser.jdk.StringDeserializer;

/**
 * One breaker's metrics from another system. A wrong value is refused, and a missing one is never guessed.
 *
 * @param breaker another word for {@code name}. Both are reported exactly as they were sent
 * @param lastFailureTimestamp empty if it was sent as null, which says that the breaker has never failed
 */
@SuppressWarnings("NullableOptional")
record BreakerMetrics(
        @JsonDeserialize(using = StringDeserializer.class) @Pattern(regexp = NAME, message = NAME_RULE) @Nullable
        String name,

        @JsonDeserialize(using = StringDeserializer.class) @Pattern(regexp = NAME, message = NAME_RULE) @Nullable
        String breaker,

        @Min(value = 0, message = LEAST_RULE) @Nullable Integer failureCount,
        @Min(value = 1, message = LEAST_RULE) @Nullable Integer threshold,
        @Min(value = 0, message = LEAST_RULE) @Nullable Integer cooldownPeriodSeconds,
        @Nullable Optional<OffsetDateTime> lastFailureTimestamp) {

    private static final String NAME = "^(?=.*\\S)[^\\x00-\\x1f\\x7f-\\x9f]{1,200}$";
    private static final String NAME_RULE = "must be text of 1 to 200 characters, with no control character";
    private static final String LEAST_RULE = "must be a whole number from {value} up";

    @AssertTrue(message = "breaker is another word for name. Give only one of them")
    boolean isNamedOnce() {
        return name == null || breaker == null;
    }

    StateReport.Entry judge(Instant now) {
        List<String> missing = missingFields();
        CircuitState state = CircuitState.UNKNOWN;
        long remainingSeconds = 0;
        if (missing.isEmpty() && requireNonNull(failureCount) < requireNonNull(threshold)) {
            state = CircuitState.CLOSED;
        } else if (missing.isEmpty()) {
            Instant lastFailure =
                    requireNonNull(lastFailureTimestamp).orElseThrow().toInstant();
            remainingSeconds = StateReport.secondsRoundedUp(
                    Duration.between(now, lastFailure).plusSeconds(requireNonNull(cooldownPeriodSeconds)));
            state = remainingSeconds > 0 ? CircuitState.OPEN : CircuitState.HALF_OPEN;
        }
        Long cooldown = cooldownPeriodSeconds == null ? null : Long.valueOf(cooldownPeriodSeconds.longValue());
        return new StateReport.Entry(
                name != null ? name : breaker,
                state,
                false,
                failureCount,
                threshold,
                cooldown,
                remainingSeconds,
                state == CircuitState.HALF_OPEN,
                missing);
    }

    private List<String> missingFields() {
        List<String> missing = new ArrayList<>();
        if (name == null && breaker == null) {
            missing.add("name");
        }
        if (failureCount == null) {
            missing.add("failure_count");
        }
        if (threshold == null) {
            missing.add("threshold");
        }
        if (cooldownPeriodSeconds == null) {
            missing.add("cooldown_period_seconds");
        }
        if (lastFailureTimestamp == null || (lastFailureTimestamp.isEmpty() && !Objects.equals(failureCount, 0))) {
            missing.add("last_failure_timestamp");
        }
        return missing;
    }
}
