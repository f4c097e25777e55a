package dev.paymentagent.support.database;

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
import org.springframework.util.ReflectionUtils;

/**
 * Lets waiting writers share one sync to disk. Whoever gets the lock runs the queued work, each piece under its own
 * savepoint, and nobody is told of success before the commit.
 */
final class GroupCommit {

    private static final int MAX_GROUP = 64;

    private final TransactionTemplate transaction;
    private final TransactionTemplate savepoint;
    private final Duration maxWait;
    private final Deque<Job<?>> waiting = new ArrayDeque<>();
    private final ReentrantLock lock = new ReentrantLock();
    private boolean committing;

    /** @param maxWait how long work may queue: a stalled disk must give quick errors, not a queue that grows */
    GroupCommit(PlatformTransactionManager manager, Duration maxWait) {
        this.maxWait = maxWait;
        transaction = new TransactionTemplate(manager);
        savepoint = new TransactionTemplate(manager);
        savepoint.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
    }

    <T> T write(Supplier<T> work) {
        Job<T> job = new Job<>(work, lock.newCondition(), System.nanoTime() + maxWait.toNanos());
        // One caller's interrupt must not fail the work of others, so it is put off until the end.
        job.interrupted = Thread.interrupted();
        try {
            for (List<Job<?>> group = awaitTurn(job); !group.isEmpty(); group = awaitTurn(job)) {
                try {
                    commit(group);
                } finally {
                    release(group);
                }
            }
            return job.outcome();
        } finally {
            if (job.interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Returns a group for this thread to commit, or nothing once the job is done. */
    private List<Job<?>> awaitTurn(Job<?> job) {
        lock.lock();
        try {
            if (!job.queued) {
                job.queued = true;
                waiting.add(job);
            }
            waitOutOtherCommits(job);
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

    private void waitOutOtherCommits(Job<?> job) {
        while (committing && !job.done) {
            long leftNanos = job.deadlineNanos - System.nanoTime();
            try {
                if (leftNanos > 0) {
                    job.turn.awaitNanos(leftNanos);
                } else if (waiting.remove(job)) {
                    job.done = true;
                } else {
                    // It is being committed, so only the outcome can say whether it is kept.
                    job.turn.await();
                }
            } catch (InterruptedException putOff) {
                job.interrupted = true;
            }
        }
    }

    private void commit(List<Job<?>> group) {
        try {
            transaction.executeWithoutResult(status -> group.forEach(this::runInSavepoint));
            group.forEach(job -> job.committed = true);
        } catch (RuntimeException | Error failure) {
            group.forEach(job -> job.failure = failure);
        }
    }

    private void runInSavepoint(Job<?> job) {
        try {
            savepoint.executeWithoutResult(status -> job.run());
        } catch (TransactionException broken) {
            // A full disk makes SQLite drop the whole transaction, so the rest must not run outside one.
            throw broken;
        } catch (RuntimeException | Error failure) {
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
        final long deadlineNanos;
        boolean queued;
        boolean interrupted;
        boolean done;
        boolean committed;

        @Nullable
        T result;

        @Nullable
        Throwable failure;

        Job(Supplier<T> work, Condition turn, long deadlineNanos) {
            this.work = work;
            this.turn = turn;
            this.deadlineNanos = deadlineNanos;
        }

        void run() {
            result = work.get();
        }

        T outcome() {
            if (failure != null) {
                ReflectionUtils.rethrowRuntimeException(failure);
            }
            if (!committed) {
                throw new DataAccessResourceFailureException("The database did not take the write in time");
            }
            return requireNonNull(result);
        }
    }
}
