package dev.paymentagent.webhook;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.remote.HttpResult;
import dev.paymentagent.webhook.Outbox.Event;
import dev.paymentagent.worker.WorkQueue;
import dev.paymentagent.worker.Worker;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;

/** Delivers each event at least once, in no fixed order. Retries back off, and stop after about three days. */
public final class WebhookDispatcher implements WorkQueue {

    private static final Logger log = LoggerFactory.getLogger(WebhookDispatcher.class);
    private static final int MAX_FAILURES_IN_A_ROW = 32;
    private static final Duration LEASE = WebhookEndpoint.TIMEOUT.multipliedBy(2);
    private static final List<Duration> BACK_OFF = Stream.of(
                    "5S", "30S", "2M", "10M", "30M", "2H", "5H", "10H", "24H", "24H")
            .map(wait -> Duration.parse("PT" + wait))
            .toList();

    private static final Duration LONGEST_PAUSE = Duration.ofHours(24);

    private enum Result {
        DELIVERED,
        FAILED,
        ABANDONED
    }

    private record Attempt(Event event, HttpResult answer) {

        Optional<String> failure() {
            if (answer instanceof HttpResult.Reply reply) {
                return reply.status() / 100 == 2 ? Optional.empty() : Optional.of("HTTP " + reply.status());
            }
            return Optional.of(EnumNames.of((HttpResult.Fault) answer));
        }

        Result result() {
            if (failure().isEmpty()) {
                return Result.DELIVERED;
            }
            return event.tries() < BACK_OFF.size() ? Result.FAILED : Result.ABANDONED;
        }
    }

    private final Outbox outbox;
    private final WebhookEndpoint endpoint;
    private final Transactions transactions;
    private final Clock clock;
    private final Map<Result, Counter> counters = new EnumMap<>(Result.class);
    private final AtomicInteger failures = new AtomicInteger();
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

    public Worker worker() {
        boolean slack = outbox.channel().equals("slack");
        return new Worker(slack ? "slack" : "events", outbox.due(), slack ? 4 : 32, this);
    }

    @Override
    public Optional<Runnable> claimNext() {
        if (failures.get() >= MAX_FAILURES_IN_A_ROW) {
            // The rest wait for the next poll.
            failures.set(0);
            return Optional.empty();
        }
        return outbox.next()
                .map(event -> transactions.write(() -> outbox.claim(event, LEASE)) ? () -> deliver(event) : DONE);
    }

    /** No transaction is open while the receiver is called. */
    private void deliver(Event event) {
        Attempt attempt = new Attempt(event, endpoint.send(event.id(), event.body(), clock.instant()));
        transactions.run(() -> store(attempt));
        requireNonNull(counters.get(attempt.result())).increment();
        boolean failed = attempt.failure().isPresent();
        failures.updateAndGet(count -> failed ? count + 1 : 0);
        if (failing.getAndSet(failed) != failed) {
            attempt.failure()
                    .ifPresentOrElse(
                            cause -> log.warn("The events receiver ({}) is failing: {}", outbox.channel(), cause),
                            () -> log.info("The events receiver ({}) accepts events again", outbox.channel()));
        }
    }

    private void store(Attempt attempt) {
        Event event = attempt.event();
        switch (attempt.result()) {
            case DELIVERED -> outbox.remove(event);
            case FAILED -> outbox.retry(event, clock.instant().plus(BACK_OFF.get(event.tries())));
            case ABANDONED -> outbox.retry(event, null);
        }
        if (attempt.failure().isPresent() && attempt.answer() instanceof HttpResult.Reply reply) {
            pauseAsAsked(reply);
        }
    }

    private void pauseAsAsked(HttpResult.Reply reply) {
        Duration wait = reply.retryAfter();
        if (reply.status() == HttpStatus.GONE.value()) {
            outbox.pauseUntilResent();
            log.error(
                    "The events receiver ({}) answered 410 Gone. Events are kept, and none is sent until POST /outbox/resend.",
                    outbox.channel());
        } else if (wait != null) {
            outbox.pause(wait.compareTo(LONGEST_PAUSE) < 0 ? wait : LONGEST_PAUSE);
        }
    }
}
