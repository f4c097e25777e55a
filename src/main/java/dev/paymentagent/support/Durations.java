package dev.paymentagent.support;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

public final class Durations {

    private Durations() {}

    /** The wanted duration, or the nearer bound if it is outside them. The upper bound wins. */
    public static Duration clamp(Duration wanted, Duration shortest, Duration longest) {
        return Collections.min(List.of(Collections.max(List.of(wanted, shortest)), longest));
    }
}
