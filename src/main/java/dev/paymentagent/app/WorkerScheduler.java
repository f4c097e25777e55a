package dev.paymentagent.app;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.processing.approval.ExpiryWorker;
import dev.paymentagent.processing.reconciliation.Reconciler;
import dev.paymentagent.processing.reconciliation.ReconciliationGauges;
import dev.paymentagent.run.RefusedRunQueue;
import dev.paymentagent.support.database.Transactions;
import dev.paymentagent.support.metrics.RejectionCounter;
import dev.paymentagent.webhook.WebhookDispatcher;
import dev.paymentagent.workflow.WorkflowRunner;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.SmartLifecycle;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/** Schedules each worker on a thread of its own, so that a slow one holds up no other. Commands run without them. */
@Component
@ConditionalOnWebApplication
@ConditionalOnProperty(name = "payments.workers.enabled", matchIfMissing = true)
class WorkerScheduler implements SmartLifecycle {

    private static final Logger log = LoggerFactory.getLogger(WorkerScheduler.class);
    private static final Duration STOP_WAIT = Duration.ofSeconds(25);

    private record Worker(String name, Duration pause, Runnable runOnce) {}

    private final List<Worker> workers;
    private final RefusedRunQueue refusals;
    private @Nullable ScheduledExecutorService threads;

    WorkerScheduler(
            CircuitRegistry circuits,
            Reconciler reconciler,
            RefusedRunQueue refusals,
            ExpiryWorker expiry,
            WorkflowRunner workflows,
            ReconciliationGauges gauges,
            RejectionCounter rejections,
            Optional<WebhookDispatcher> courier) {
        this.refusals = refusals;
        workers = List.of(
                new Worker("circuits", Duration.ofMillis(250), circuits::runOnce),
                new Worker("reconciler", Duration.ofMillis(250), reconciler::runOnce),
                new Worker("refusals", Duration.ofMillis(100), refusals::runOnce),
                new Worker("events", Duration.ofMillis(250), () -> courier.ifPresent(WebhookDispatcher::runOnce)),
                new Worker("gauges", Duration.ofSeconds(1), gauges::runOnce),
                new Worker("refusal log", Duration.ofSeconds(1), rejections::runOnce),
                new Worker("workflows", Duration.ofMillis(100), workflows::runOnce),
                // These take over while a slow step holds the first. Claims keep them apart, as they do replicas.
                new Worker("second workflows", Duration.ofMillis(700), workflows::runOnce),
                new Worker("third workflows", Duration.ofMillis(900), workflows::runOnce),
                new Worker("fourth workflows", Duration.ofMillis(1100), workflows::runOnce),
                new Worker("housekeeping", Duration.ofSeconds(1), expiry::runOnce));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Each task catches its own failures, and ends with the pool.
    public void start() {
        threads = Executors.newScheduledThreadPool(workers.size(), new CustomizableThreadFactory("worker-"));
        for (Worker worker : workers) {
            long pause = worker.pause().toMillis();
            threads.scheduleWithFixedDelay(surviving(worker), pause, pause, TimeUnit.MILLISECONDS);
        }
    }

    @Override
    public void stop() {
        ScheduledExecutorService stopping = requireNonNull(threads);
        threads = null;
        stopping.shutdown();
        try {
            if (!stopping.awaitTermination(STOP_WAIT.toSeconds(), TimeUnit.SECONDS)) {
                stopping.shutdownNow();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        refusals.runOnce();
    }

    @Override
    public boolean isRunning() {
        return threads != null;
    }

    /** Below the web server's, so that the workers outlast the last request. */
    @Override
    public int getPhase() {
        return 0;
    }

    /** Logs when a worker starts and stops failing, not on every try. */
    private static Runnable surviving(Worker worker) {
        AtomicBoolean failing = new AtomicBoolean();
        return () -> {
            try {
                worker.runOnce().run();
                if (failing.getAndSet(false)) {
                    log.info("The {} worker has recovered", worker.name());
                }
            } catch (RuntimeException | Error failure) {
                if (!failing.getAndSet(true)) {
                    report(worker, failure);
                }
            }
        };
    }

    /** An outage of the database fails every worker at once, and its stack traces say nothing. */
    private static void report(Worker worker, Throwable failure) {
        boolean storage = failure instanceof DataAccessException || failure instanceof TransactionException;
        log.atError()
                .setCause(storage ? null : failure)
                .log(
                        "The {} worker is failing, and will keep trying: {}",
                        worker.name(),
                        Transactions.causeOf(failure).toString());
    }
}
