package dev.paymentagent.webhook;

import dev.paymentagent.support.database.Transactions;
import dev.paymentagent.webhook.Outbox.Event;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Delivers each event at least once, in no fixed order, on a back-off that runs out after about three days. */
public final class WebhookDispatcher implements AutoCloseable {

    private static final Logger log = LoggerFactory.getLogger(WebhookDispatcher.class);
    private static final int AT_ONCE = 32;
    private static final Duration LEASE = WebhookEndpoint.TIMEOUT.multipliedBy(2);
    private static final Duration LONGEST_ROUND = Duration.ofSeconds(5);
    private static final List<Duration> BACK_OFF = Stream.of(
                    "5S", "30S", "2M", "10M", "30M", "2H", "5H", "10H", "24H", "24H")
            .map(wait -> Duration.parse("PT" + wait))
            .toList();

    private record Try(Event event, Optional<String> failure) {
        boolean last() {
            return event.tries() >= BACK_OFF.size();
        }
    }

    private final ExecutorService senders = Executors.newCachedThreadPool(new CustomizableThreadFactory("events-"));
    private final Outbox outbox;
    private final WebhookEndpoint endpoint;
    private final Transactions transactions;
    private final Clock clock;
    private final Counter delivered;
    private final Counter failed;
    private final Counter abandoned;
    private final AtomicBoolean failing = new AtomicBoolean();

    WebhookDispatcher(
            Outbox outbox, WebhookEndpoint endpoint, Transactions transactions, MeterRegistry meters, Clock clock) {
        this.outbox = outbox;
        this.endpoint = endpoint;
        this.transactions = transactions;
        this.clock = clock;
        delivered = meters.counter("payments.event.tries", "result", "delivered");
        failed = meters.counter("payments.event.tries", "result", "failed");
        abandoned = meters.counter("payments.event.tries", "result", "abandoned");
    }

    /** Goes on while the receiver accepts, so a dead one costs the database at most one batch a round. */
    public void runOnce() {
        Instant end = clock.instant().plus(LONGEST_ROUND);
        boolean more = true;
        while (more && clock.instant().isBefore(end)) {
            more = deliver(outbox.due(AT_ONCE));
        }
    }

    @Override
    public void close() {
        senders.shutdownNow();
    }

    /** Returns whether any was accepted. No transaction is open while the receiver is called. */
    private boolean deliver(List<Event> due) {
        if (due.isEmpty()) {
            return false;
        }
        List<Event> claimed = transactions.write(
                () -> due.stream().filter(event -> outbox.claim(event, LEASE)).toList());
        List<CompletableFuture<Try>> sending = claimed.stream()
                .map(event -> CompletableFuture.supplyAsync(
                        () -> new Try(event, endpoint.send(event.id(), event.body(), clock.instant())), senders))
                .toList();
        List<Try> tries = sending.stream().map(CompletableFuture::join).toList();
        transactions.run(() -> tries.forEach(this::store));
        tries.forEach(this::count);
        if (tries.stream().anyMatch(made -> made.failure().isEmpty())) {
            if (failing.getAndSet(false)) {
                log.info("The events receiver accepts events again");
            }
            return true;
        }
        if (!tries.isEmpty() && !failing.getAndSet(true)) {
            log.warn(
                    "The events receiver is failing: {}", tries.get(0).failure().orElseThrow());
        }
        return false;
    }

    private void store(Try made) {
        if (made.failure().isEmpty()) {
            outbox.remove(made.event());
        } else {
            int earlier = made.event().tries();
            outbox.retry(made.event(), made.last() ? null : clock.instant().plus(BACK_OFF.get(earlier)));
        }
    }

    private void count(Try made) {
        (made.failure().isEmpty() ? delivered : made.last() ? abandoned : failed).increment();
    }
}
