package dev.paymentagent.security;

import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** A steady rate for each caller, of which one second's worth may come at once. A refusal uses none of it. */
final class RateLimiter {

    private static final long SECOND_NANOS = 1_000_000_000;

    /** For each caller, when its requests so far would have ended at the steady rate. */
    private final Map<String, AtomicLong> busyUntilNanos = new ConcurrentHashMap<>();

    private final long intervalNanos;
    private final long burstNanos;
    private final Clock clock;

    RateLimiter(double perSecond, Clock clock) {
        this.intervalNanos = (long) (SECOND_NANOS / perSecond);
        this.burstNanos = Math.max(SECOND_NANOS, intervalNanos);
        this.clock = clock;
    }

    /** Takes one request's share, or says how long it is until there is one. */
    Optional<Duration> take(String caller) {
        AtomicLong busyUntil = busyUntilNanos.computeIfAbsent(caller, name -> new AtomicLong());
        while (true) {
            long seen = busyUntil.get();
            long now = clock.millis() * 1_000_000;
            // It can be further ahead than a burst only if the clock was set back, which must lock nobody out.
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
