package dev.paymentagent.webhook;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.database.Transactions;
import dev.paymentagent.webhook.Outbox.Event;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Delivers each event at least once, in no fixed order. Retries back off, and stop after about three days. */
public final class WebhookDispatcher implements AutoCloseable {

    private static final Logger log = LoggerFactory.getLogger(WebhookDispatcher.class);
    private static final int BATCH_SIZE = 32;
    private static final Duration LEASE = WebhookEndpoint.TIMEOUT.multipliedBy(2);
    private static final Duration LONGEST_ROUND = Duration.ofSeconds(5);
    private static final List<Duration> BACK_OFF = Stream.of(
                    "5S", "30S", "2M", "10M", "30M", "2H", "5H", "10H", "24H", "24H")
            .map(wait -> Duration.parse("PT" + wait))
            .toList();

    private enum Result {
        DELIVERED,
        FAILED,
        ABANDONED
    }

    private record Attempt(Event event, Optional<String> failure) {
        Result result() {
            if (failure.isEmpty()) {
                return Result.DELIVERED;
            }
            return event.tries() < BACK_OFF.size() ? Result.FAILED : Result.ABANDONED;
        }
    }

    private final ExecutorService senders = Executors.newCachedThreadPool(new CustomizableThreadFactory("events-"));
    private final Outbox outbox;
    private final WebhookEndpoint endpoint;
    private final Transactions transactions;
    private final Clock clock;
    private final Map<Result, Counter> counters = new EnumMap<>(Result.class);
    private final AtomicBoolean failing = new AtomicBoolean();

    WebhookDispatcher(
            Outbox outbox, WebhookEndpoint endpoint, Transactions transactions, MeterRegistry meters, Clock clock) {
        this.outbox = outbox;
        this.endpoint = endpoint;
        this.transactions = transactions;
        this.clock = clock;
        for (Result result : Result.values()) {
            counters.put(result, meters.counter("payments.event.tries", "result", EnumNames.of(result)));
        }
    }

    /** Sends batches while the receiver accepts them. If it is down, only one batch is tried in each round. */
    public void runOnce() {
        Instant end = clock.instant().plus(LONGEST_ROUND);
        boolean more = true;
        while (more && clock.instant().isBefore(end)) {
            more = deliver(outbox.due(BATCH_SIZE));
        }
    }

    @Override
    public void close() {
        senders.shutdownNow();
    }

    /** Returns whether any event was accepted. No transaction is open while the receiver is called. */
    private boolean deliver(List<Event> due) {
        if (due.isEmpty()) {
            return false;
        }
        List<Event> claimed = transactions.write(
                () -> due.stream().filter(event -> outbox.claim(event, LEASE)).toList());
        List<CompletableFuture<Attempt>> sending = claimed.stream()
                .map(event -> CompletableFuture.supplyAsync(
                        () -> new Attempt(event, endpoint.send(event.id(), event.body(), clock.instant())), senders))
                .toList();
        List<Attempt> attempts = sending.stream().map(CompletableFuture::join).toList();
        transactions.run(() -> attempts.forEach(this::store));
        attempts.forEach(
                attempt -> requireNonNull(counters.get(attempt.result())).increment());
        if (attempts.stream().anyMatch(attempt -> attempt.failure().isEmpty())) {
            if (failing.getAndSet(false)) {
                log.info("The events receiver ({}) accepts events again", outbox.channel());
            }
            return true;
        }
        if (!attempts.isEmpty() && !failing.getAndSet(true)) {
            log.warn(
                    "The events receiver ({}) is failing: {}",
                    outbox.channel(),
                    attempts.get(0).failure().orElseThrow());
        }
        return false;
    }

    private void store(Attempt attempt) {
        Event event = attempt.event();
        switch (attempt.result()) {
            case DELIVERED -> outbox.remove(event);
            case FAILED -> outbox.retry(event, clock.instant().plus(BACK_OFF.get(event.tries())));
            case ABANDONED -> outbox.retry(event, null);
        }
    }
}
