package dev.paymentagent.admission;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.ErrorCode;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Counts requests that were rejected for load, rate or storage. It logs only when a burst starts and ends. */
@Component
public class RejectionCounter {

    private static final Logger log = LoggerFactory.getLogger(RejectionCounter.class);
    private static final Duration QUIET_PERIOD = Duration.ofSeconds(30);

    private record Burst(Counter total, AtomicLong requests, AtomicLong lastMillis) {}

    private final Map<ErrorCode, Burst> bursts = new EnumMap<>(ErrorCode.class);
    private final Clock clock;

    public RejectionCounter(MeterRegistry meters, Clock clock) {
        this.clock = clock;
        for (ErrorCode code : List.of(ErrorCode.OVERLOADED, ErrorCode.RATE_LIMITED, ErrorCode.STORAGE_UNAVAILABLE)) {
            Counter total = meters.counter("payments.turned.away", "code", EnumNames.of(code));
            bursts.put(code, new Burst(total, new AtomicLong(), new AtomicLong()));
        }
    }

    /** @param cause logged only for the first rejection of a burst */
    public void count(ErrorCode code, Object cause) {
        Burst burst = requireNonNull(bursts.get(code));
        burst.total().increment();
        burst.lastMillis().set(clock.millis());
        if (burst.requests().getAndIncrement() == 0) {
            log.warn("Requests are being refused as {}: {}", EnumNames.of(code), cause.toString());
        }
    }

    /** Logs the end of each burst that has had no rejection for the quiet period. */
    public void runOnce() {
        bursts.forEach((code, burst) -> {
            long requests = burst.requests().get();
            boolean quiet = clock.millis() - burst.lastMillis().get() >= QUIET_PERIOD.toMillis();
            if (requests > 0 && quiet && burst.requests().compareAndSet(requests, 0)) {
                log.info("Requests are no longer refused as {}, after {} of them", EnumNames.of(code), requests);
            }
        });
    }
}
