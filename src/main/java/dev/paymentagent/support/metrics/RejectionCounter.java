package dev.paymentagent.support.metrics;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.ErrorCode;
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

/** Counts the requests that the service could not take, and logs only the start and the end of a spell of them. */
@Component
public class RejectionCounter {

    private static final Logger log = LoggerFactory.getLogger(RejectionCounter.class);
    private static final Duration QUIET = Duration.ofSeconds(30);

    private record Spell(Counter total, AtomicLong requests, AtomicLong lastMillis) {}

    private final Map<ErrorCode, Spell> spells = new EnumMap<>(ErrorCode.class);
    private final Clock clock;

    public RejectionCounter(MeterRegistry meters, Clock clock) {
        this.clock = clock;
        for (ErrorCode code : List.of(ErrorCode.OVERLOADED, ErrorCode.RATE_LIMITED, ErrorCode.STORAGE_UNAVAILABLE)) {
            Counter total = meters.counter("payments.turned.away", "code", EnumNames.of(code));
            spells.put(code, new Spell(total, new AtomicLong(), new AtomicLong()));
        }
    }

    /** @param cause is logged for the first of a spell */
    public void count(ErrorCode code, Object cause) {
        Spell spell = requireNonNull(spells.get(code));
        spell.total().increment();
        spell.lastMillis().set(clock.millis());
        if (spell.requests().getAndIncrement() == 0) {
            log.warn("Requests are being refused as {}: {}", EnumNames.of(code), cause.toString());
        }
    }

    public void runOnce() {
        spells.forEach((code, spell) -> {
            long requests = spell.requests().get();
            boolean quiet = clock.millis() - spell.lastMillis().get() >= QUIET.toMillis();
            if (requests > 0 && quiet && spell.requests().compareAndSet(requests, 0)) {
                log.info("Requests are no longer refused as {}, after {} of them", EnumNames.of(code), requests);
            }
        });
    }
}
