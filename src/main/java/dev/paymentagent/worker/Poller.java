package dev.paymentagent.worker;

import static java.util.stream.Collectors.joining;

import dev.paymentagent.database.Transactions;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.transaction.TransactionException;

/**
 * Asks the database in one query which workers have anything to do. It does so four times a second, and at once after a commit that
 * has made work. Each item runs on a thread of its own, so one that hangs delays no other.
 */
public final class Poller implements SmartLifecycle {

    private static final Logger log = LoggerFactory.getLogger(Poller.class);
    private static final Duration INTERVAL = Duration.ofMillis(250);

    /** Under load, the commits of this long share one query. */
    private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(10);

    private static final Duration STOP_WAIT = Duration.ofSeconds(25);

    private final List<Running> workers;
    private final String query;
    private final JdbcClient jdbc;
    private final Clock clock;
    private final boolean enabled;
    private final Semaphore wakeUps = new Semaphore(0);
    private final ExecutorService threads = Executors.newCachedThreadPool(new CustomizableThreadFactory("worker-"));
    private final Phaser unfinished = new Phaser(1);
    private volatile boolean running;

    public Poller(List<Worker> workers, JdbcClient jdbc, Clock clock, boolean enabled) {
        this.workers = workers.stream().map(Running::new).toList();
        this.query =
                workers.stream().map(worker -> "(" + worker.due().query() + ")").collect(joining(", ", "select ", ""));
        this.jdbc = jdbc;
        this.clock = clock;
        this.enabled = enabled;
    }

    public void wake() {
        if (wakeUps.availablePermits() == 0) {
            wakeUps.release();
        }
    }

    @Override
    public void start() {
        running = true;
        execute(this::pollUntilStopped);
    }

    /** Waits for the items that have been claimed, and claims no more. */
    @Override
    public void stop() {
        running = false;
        wake();
        try {
            unfinished.awaitAdvanceInterruptibly(unfinished.arrive(), STOP_WAIT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException unfinishedWork) {
            log.warn("Some background work did not end in time. It is taken up again when its lease ends");
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
        threads.shutdown();
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public boolean isAutoStartup() {
        return enabled;
    }

    @Override
    public boolean isPauseable() {
        return false;
    }

    /** This is below the web server's phase, so the workers keep running until the last request has finished. */
    @Override
    public int getPhase() {
        return 0;
    }

    private void pollUntilStopped() {
        try {
            while (running) {
                dueWorkers().forEach(Running::claimSoon);
                Thread.sleep(SHORTEST_INTERVAL.toMillis());
                if (wakeUps.tryAcquire(INTERVAL.minus(SHORTEST_INTERVAL).toMillis(), TimeUnit.MILLISECONDS)) {
                    wakeUps.drainPermits();
                }
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    private List<Running> dueWorkers() {
        try {
            List<@Nullable Long> numbers = jdbc.sql(query)
                    .query((row, n) -> {
                        List<@Nullable Long> columns = new ArrayList<>();
                        for (int column = 1; column <= workers.size(); column++) {
                            columns.add(row.getObject(column) instanceof Number number ? number.longValue() : null);
                        }
                        return columns;
                    })
                    .single();
            return IntStream.range(0, workers.size())
                    .filter(index -> workers.get(index).isDue(numbers.get(index)))
                    .mapToObj(workers::get)
                    .toList();
        } catch (RuntimeException | Error unknown) {
            // Each worker then looks for itself, and reports its own failure.
            log.debug("The workers' query failed", unknown);
            return workers;
        }
    }

    private void execute(Runnable task) {
        unfinished.register();
        threads.execute(() -> {
            try {
                task.run();
            } finally {
                unfinished.arriveAndDeregister();
            }
        });
    }

    /** One worker's items on this replica. Only one thread claims them at a time. */
    private final class Running {
        private final Worker worker;
        private final Semaphore room;
        private final AtomicInteger requests = new AtomicInteger();
        private final AtomicBoolean claimsFail = new AtomicBoolean();
        private final AtomicBoolean itemsFail = new AtomicBoolean();

        Running(Worker worker) {
            this.worker = worker;
            this.room = new Semaphore(worker.concurrency());
        }

        boolean isDue(@Nullable Long number) {
            return room.availablePermits() > 0
                    && (worker.due().test().test(number, clock.millis()) || claimsFail.get());
        }

        /** If a thread is already claiming, it looks once more before it ends. */
        void claimSoon() {
            if (running && requests.getAndIncrement() == 0) {
                execute(() -> {
                    for (int seen = requests.get(); seen > 0; seen = requests.addAndGet(-seen)) {
                        succeeds(this::claimAll, claimsFail);
                    }
                });
            }
        }

        private void claimAll() {
            while (running && room.availablePermits() > 0) {
                Runnable item = worker.queue().claimNext().orElse(null);
                if (item == null) {
                    return;
                }
                room.acquireUninterruptibly();
                execute(() -> finish(item));
            }
        }

        /** After a failure, the next item waits for the next poll. */
        private void finish(Runnable item) {
            boolean succeeded = succeeds(item, itemsFail);
            room.release();
            if (succeeded) {
                claimSoon();
            }
        }

        /** Logs once when it starts to fail, and once when it recovers. */
        private boolean succeeds(Runnable step, AtomicBoolean failing) {
            try {
                step.run();
                if (failing.getAndSet(false)) {
                    log.info("The {} worker has recovered", worker.name());
                }
                return true;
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
                return false;
            }
        }
    }
}
