package dev.paymentagent.json;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/** ISO 8601 durations of a fixed length. Months and years have none, so they are not read. */
public final class IsoDurations {

    private IsoDurations() {}

    public static Optional<Duration> parse(String text) {
        try {
            return Optional.of(
                    text.matches("(?i)P\\d{1,6}W")
                            ? Duration.ofDays(7 * Long.parseLong(text.substring(1, text.length() - 1)))
                            : Duration.parse(text));
        } catch (DateTimeParseException invalid) {
            return Optional.empty();
        }
    }

    /** Writes two or more whole days as days, such as P30D, where Java would write PT720H. */
    public static String format(Duration duration) {
        long days = duration.toDays();
        return days > 1 && duration.equals(Duration.ofDays(days)) ? "P" + days + "D" : duration.toString();
    }
}
