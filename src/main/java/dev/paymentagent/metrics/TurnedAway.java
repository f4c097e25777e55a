package dev.paymentagent.metrics;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.payment.Words;
import dev.paymentagent.run.Code;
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
public class TurnedAway {

    private static final Logger log = LoggerFactory.getLogger(TurnedAway.class);
    private static final Duration QUIET = Duration.ofSeconds(30);

    private record Spell(Counter total, AtomicLong requests, AtomicLong lastMillis) {}

    private final Map<Code, Spell> spells = new EnumMap<>(Code.class);
    private final Clock clock;

    public TurnedAway(MeterRegistry meters, Clock clock) {
        this.clock = clock;
        for (Code code : List.of(Code.OVERLOADED, Code.RATE_LIMITED, Code.STORAGE_UNAVAILABLE)) {
            Counter total = meters.counter("payments.turned.away", "code", Words.of(code));
            spells.put(code, new Spell(total, new AtomicLong(), new AtomicLong()));
        }
    }

    /** @param cause is logged for the first of a spell */
    public void count(Code code, Object cause) {
        Spell spell = requireNonNull(spells.get(code));
        spell.total().increment();
        spell.lastMillis().set(clock.millis());
        if (spell.requests().getAndIncrement() == 0) {
            log.warn("Requests are being refused as {}: {}", Words.of(code), cause.toString());
        }
    }

    public void runOnce() {
        spells.forEach((code, spell) -> {
            long requests = spell.requests().get();
            boolean quiet = clock.millis() - spell.lastMillis().get() >= QUIET.toMillis();
            if (requests > 0 && quiet && spell.requests().compareAndSet(requests, 0)) {
                log.info("Requests are no longer refused as {}, after {} of them", Words.of(code), requests);
            }
        });
    }
}
