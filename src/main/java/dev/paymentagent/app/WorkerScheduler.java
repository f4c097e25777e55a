package dev.paymentagent.app;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.support.database.Transactions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.SmartLifecycle;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/**
 * Runs the workers, with enough threads that a slow one delays no other. It has a scheduler of its own, because with
 * virtual threads Spring Boot's runs all fixed-delay tasks on one thread.
 */
@Component
@ConditionalOnWebApplication
class WorkerScheduler implements SmartLifecycle {

    private static final Logger log = LoggerFactory.getLogger(WorkerScheduler.class);
    private static final int STOP_WAIT_SECONDS = 25;
    private static final Duration LONG_PASS = Duration.ofSeconds(1);

    private final List<Worker> workers;
    private final AppSettings settings;
    private @Nullable ThreadPoolTaskScheduler scheduler;

    WorkerScheduler(List<Worker> workers, AppSettings settings) {
        this.workers = workers;
        this.settings = settings;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Each task catches its own failures, and ends with the scheduler.
    public void start() {
        scheduler = new ThreadPoolTaskScheduler();
        scheduler.setPoolSize(workers.stream().mapToInt(Worker::threads).sum());
        scheduler.setThreadNamePrefix("worker-");
        scheduler.setWaitForTasksToCompleteOnShutdown(true);
        scheduler.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        scheduler.setAwaitTerminationSeconds(STOP_WAIT_SECONDS);
        scheduler.initialize();
        for (Worker worker : workers) {
            Runnable task = loggingFailures(worker);
            for (int thread = 1; thread <= worker.threads(); thread++) {
                // A further thread is needed only while the others are busy, so it looks for work less often.
                scheduler.schedule(task, restingFor(worker.delay().multipliedBy(thread)));
            }
        }
    }

    @Override
    public void stop() {
        requireNonNull(scheduler).shutdown();
        scheduler = null;
    }

    @Override
    public boolean isRunning() {
        return scheduler != null;
    }

    @Override
    public boolean isAutoStartup() {
        return settings.workers().enabled();
    }

    /** This is below the web server's phase, so the workers keep running until the last request has finished. */
    @Override
    public int getPhase() {
        return 0;
    }

    /** A long pass has probably left work behind, so the next one starts at once. */
    private static Trigger restingFor(Duration delay) {
        return last -> {
            Instant now = last.getClock().instant();
            Instant started = last.lastActualExecution();
            return started == null || !now.isBefore(started.plus(LONG_PASS)) ? now : now.plus(delay);
        };
    }

    /** Logs once when a worker starts to fail, and once when it recovers. */
    private static Runnable loggingFailures(Worker worker) {
        AtomicBoolean failing = new AtomicBoolean();
        return () -> {
            try {
                worker.task().run();
                if (failing.getAndSet(false)) {
                    log.info("The {} worker has recovered", worker.name());
                }
            } catch (RuntimeException | Error failure) {
                if (!failing.getAndSet(true)) {
                    // A database outage fails every worker at once, and its stack traces add nothing.
                    boolean database =
                            failure instanceof DataAccessException || failure instanceof TransactionException;
                    log.atError()
                            .setCause(database ? null : failure)
                            .log(
                                    "The {} worker is failing, and will keep trying: {}",
                                    worker.name(),
                                    Transactions.causeOf(failure).toString());
                }
            }
        };
    }
}
