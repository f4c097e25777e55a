package dev.paymentagent.remote;

import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A complete HTTP reply, or the reason why there is none. */
public sealed interface HttpResult {

    /** {@code body} is decoded as UTF-8. */
    record Reply(int status, HttpHeaders headers, String body) implements HttpResult {

        private static final Pattern WAIT = Pattern.compile("[0-9]{1,12}(\\.[0-9]{1,9})?");

        /** How long the server asks us to wait. Null if it does not say. */
        public @Nullable Duration retryAfter() {
            String millis = header("retry-after-ms");
            String after = header("retry-after");
            if (WAIT.matcher(millis).matches()) {
                return Duration.ofMillis((long) Math.ceil(Double.parseDouble(millis)));
            }
            if (WAIT.matcher(after).matches()) {
                return Duration.ofMillis((long) Math.ceil(Double.parseDouble(after) * 1000));
            }
            try {
                // Both dates come from the server's clock, so it does not matter if ours differs.
                Duration wait = Duration.between(date(header("date")), date(after));
                return wait.isNegative() ? Duration.ZERO : wait;
            } catch (DateTimeParseException absent) {
                return null;
            }
        }

        private String header(String name) {
            return headers.firstValue(name).orElse("");
        }

        private static Instant date(String header) {
            return DateTimeFormatter.RFC_1123_DATE_TIME.parse(header, Instant::from);
        }
    }

    enum Fault implements HttpResult {
        /** No connection was made, so nothing was sent. After every other fault the server may have acted. */
        NOT_CONNECTED,
        TIMEOUT,
        BROKEN,
        TOO_LARGE
    }
}
