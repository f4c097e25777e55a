package dev.paymentagent.admission;

import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Limits each caller to a steady rate, with a burst of one second's requests. A refused request does not count. */
public final class RateLimiter {

    private static final long SECOND_NANOS = 1_000_000_000;

    /** For each caller, when its requests so far would have ended at the steady rate. */
    private final Map<String, AtomicLong> busyUntilNanos = new ConcurrentHashMap<>();

    private final long intervalNanos;
    private final long burstNanos;
    private final Clock clock;

    public RateLimiter(double perSecond, Clock clock) {
        this.intervalNanos = (long) (SECOND_NANOS / perSecond);
        this.burstNanos = Math.max(SECOND_NANOS, intervalNanos);
        this.clock = clock;
    }

    /** Counts one request, or returns how long the caller must wait. */
    public Optional<Duration> take(String caller) {
        AtomicLong busyUntil = busyUntilNanos.computeIfAbsent(caller, name -> new AtomicLong());
        while (true) {
            long seen = busyUntil.get();
            long now = clock.millis() * 1_000_000;
            // This is further ahead than a burst only if the clock was set back, which must not lock a caller out.
            long start = seen > now + burstNanos ? now : Math.max(seen, now);
            long earlyNanos = start + intervalNanos - now - burstNanos;
            if (earlyNanos > 0) {
                return Optional.of(Duration.ofNanos(earlyNanos));
            }
            if (busyUntil.compareAndSet(seen, start + intervalNanos)) {
                return Optional.empty();
            }
        }
    }
}
