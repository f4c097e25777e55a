package dev.paymentagent.payment;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

public final class Durations {

    private Durations() {}

    /** The wanted duration, or the nearer bound if it is outside them. The upper bound wins. */
    public static Duration clamp(Duration wanted, Duration shortest, Duration longest) {
        return Collections.min(List.of(Collections.max(List.of(wanted, shortest)), longest));
    }

    /** The delay before the next try in an outage. It is a twentieth of the time waited, from a second to five minutes. */
    public static Duration backOff(Instant since, Instant now) {
        return clamp(Duration.between(since, now).dividedBy(20), Duration.ofSeconds(1), Duration.ofMinutes(5));
    }
}
