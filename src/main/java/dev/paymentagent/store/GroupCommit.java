package dev.paymentagent.store;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Lets waiting writers share one sync to disk. Whoever gets the lock runs the queued work, each piece under its own
 * savepoint, and nobody is told of success before the commit.
 */
final class GroupCommit {

    private static final int MAX_GROUP = 64;
    private static final Duration MAX_WAIT = Duration.ofSeconds(5);

    private final TransactionTemplate transaction;
    private final TransactionTemplate savepoint;
    private final Deque<Job<?>> waiting = new ArrayDeque<>();
    private final ReentrantLock lock = new ReentrantLock();
    private boolean committing;

    GroupCommit(PlatformTransactionManager manager) {
        transaction = new TransactionTemplate(manager);
        savepoint = new TransactionTemplate(manager);
        savepoint.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
    }

    <T> T write(Supplier<T> work) {
        Job<T> job = new Job<>(work, lock.newCondition());
        while (true) {
            List<Job<?>> group = awaitTurn(job);
            if (group.isEmpty()) {
                return job.outcome();
            }
            try {
                commit(group);
            } finally {
                release(group);
            }
        }
    }

    /** Returns a group for this thread to commit, or nothing once the job is done. */
    private List<Job<?>> awaitTurn(Job<?> job) {
        lock.lock();
        try {
            if (job.queuedAtNanos == 0) {
                job.queuedAtNanos = System.nanoTime();
                waiting.add(job);
            }
            while (committing && !job.done) {
                job.turn.awaitUninterruptibly();
            }
            List<Job<?>> group = new ArrayList<>();
            while (!job.done && group.size() < MAX_GROUP && !waiting.isEmpty()) {
                group.add(waiting.remove());
                committing = true;
            }
            return group;
        } finally {
            lock.unlock();
        }
    }

    private void commit(List<Job<?>> group) {
        // A stalled disk must give quick errors, not a queue that grows.
        long oldestAllowed = System.nanoTime() - MAX_WAIT.toNanos();
        List<Job<?>> fresh = group.stream()
                .filter(job -> job.queuedAtNanos - oldestAllowed > 0)
                .toList();
        try {
            transaction.executeWithoutResult(status -> fresh.forEach(this::runInSavepoint));
            fresh.forEach(job -> job.committed = true);
        } catch (RuntimeException failure) {
            fresh.forEach(job -> job.failure = failure);
        }
    }

    private void runInSavepoint(Job<?> job) {
        try {
            savepoint.executeWithoutResult(status -> job.run());
        } catch (TransactionException broken) {
            // A full disk makes SQLite drop the whole transaction, so the rest must not run outside one.
            throw broken;
        } catch (RuntimeException failure) {
            job.failure = failure;
        }
    }

    private void release(List<Job<?>> group) {
        lock.lock();
        try {
            committing = false;
            for (Job<?> job : group) {
                job.done = true;
                job.turn.signal();
            }
            if (!waiting.isEmpty()) {
                waiting.element().turn.signal();
            }
        } finally {
            lock.unlock();
        }
    }

    private static final class Job<T> {
        final Supplier<T> work;
        final Condition turn;
        long queuedAtNanos;
        boolean done;
        boolean committed;

        @Nullable
        T result;

        @Nullable
        RuntimeException failure;

        Job(Supplier<T> work, Condition turn) {
            this.work = work;
            this.turn = turn;
        }

        void run() {
            result = work.get();
        }

        T outcome() {
            if (failure != null) {
                throw failure;
            }
            if (!committed) {
                throw new DataAccessResourceFailureException("The database did not take the write in time");
            }
            return requireNonNull(result);
        }
    }
}
