package dev.paymentagent.database;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ReflectionUtils;

/**
 * Queues writers to SQLite, which allows one at a time, and lets those that are waiting share one sync to disk. Under
 * load this doubles the payments a second on a fast disk, and multiplies them by seven if a sync takes 2 ms.
 *
 * <p>One thread runs all queued work in one transaction, each piece under its own savepoint. No
 * writer learns its result before the commit.
 */
final class GroupCommit {
    private static final int MAX_GROUP = 64;

    private final TransactionTemplate transaction;
    private final TransactionTemplate savepoint;
    private final Duration maxWait;
    private final BlockingQueue<Job<?>> waiting = new LinkedBlockingQueue<>();

    /** It keeps getting the same connection from the pool, and so a warm page cache. It ends when it has had no work for a while. */
    private final Executor writer =
            new ThreadPoolExecutor(0, 1, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
                Thread thread = new Thread(work, "sqlite-writer");
                thread.setDaemon(true);
                // A request may start it, and Tomcat takes a thread with its own class loader for a leak.
                thread.setContextClassLoader(GroupCommit.class.getClassLoader());
                return thread;
            });

    /** @param maxWait how long work may wait in the queue, so that a stalled disk gives errors and not a backlog */
    GroupCommit(PlatformTransactionManager manager, Duration maxWait) {
        this.maxWait = maxWait;
        transaction = new TransactionTemplate(manager);
        savepoint = new TransactionTemplate(manager);
        savepoint.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
    }

    <T> T write(Supplier<T> work) {
        Job<T> job = new Job<>(work);
        waiting.add(job);
        writer.execute(this::commitNextGroup);
        // A job that has left the queue is already being committed, and must wait for its outcome.
        if (!job.finishesWithin(maxWait) && waiting.remove(job)) {
            throw new DataAccessResourceFailureException("The database did not take the write in time");
        }
        return job.outcome();
    }

    private void commitNextGroup() {
        List<Job<?>> group = new ArrayList<>();
        if (waiting.drainTo(group, MAX_GROUP) == 0) {
            return;
        }
        try {
            transaction.executeWithoutResult(status -> group.forEach(this::runInSavepoint));
        } catch (Throwable failure) {
            group.forEach(job -> job.failure = failure);
        }
        group.forEach(job -> job.finished.complete(true));
    }

    private void runInSavepoint(Job<?> job) {
        try {
            savepoint.executeWithoutResult(status -> job.run());
        } catch (TransactionException broken) {
            // On a full disk SQLite drops the whole transaction, so the rest of the group must not run.
            throw broken;
        } catch (RuntimeException | Error failure) {
            job.failure = failure;
        }
    }

    private static final class Job<T> {
        private final Supplier<T> work;
        private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
        private @Nullable T result;
        private @Nullable Throwable failure;

        Job(Supplier<T> work) {
            this.work = work;
        }

        void run() {
            result = work.get();
        }

        /** An interrupt is put off, because the writer must learn whether its work was committed. */
        boolean finishesWithin(Duration wait) {
            try {
                return finished.get(wait.toNanos(), TimeUnit.NANOSECONDS);
            } catch (InterruptedException deferred) {
                boolean done = finishesWithin(wait);
                Thread.currentThread().interrupt();
                return done;
            } catch (ExecutionException | TimeoutException unfinished) {
                return false;
            }
        }

        T outcome() {
            finished.join();
            if (failure != null) {
                ReflectionUtils.rethrowRuntimeException(failure);
            }
            return requireNonNull(result);
        }
    }
}
