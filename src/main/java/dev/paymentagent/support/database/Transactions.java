package dev.paymentagent.support.database;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The one way to write. Reads need no transaction. Work must make no remote call and use no thread-local state, since
 * it may run on another caller's thread.
 */
public class Transactions {

    private static final Duration MAX_QUEUE_WAIT = Duration.ofSeconds(5);

    private final TransactionTemplate transaction;
    private final @Nullable GroupCommit groupCommit;

    /** @param singleWriter true for SQLite, where writers queue here rather than spin on the file lock */
    public Transactions(PlatformTransactionManager manager, boolean singleWriter) {
        this.transaction = new TransactionTemplate(manager);
        this.groupCommit = singleWriter ? new GroupCommit(manager, MAX_QUEUE_WAIT) : null;
    }

    /** Returns once the work is durable. If it throws, none of it is kept. Inside other work, it joins that. */
    public <T> T write(Supplier<T> work) {
        if (TransactionSynchronizationManager.isActualTransactionActive()) {
            return work.get();
        }
        Supplier<T> checked = () -> requireNonNull(work.get(), "Work must return a value; use run() for none");
        if (groupCommit != null) {
            return groupCommit.write(checked);
        }
        return requireNonNull(transaction.execute(status -> {
            T result = checked.get();
            // If the work caught a failed statement, PostgreSQL would answer the commit by quietly rolling back.
            // Any statement fails in such a transaction, and this one is cheap.
            status.createSavepoint();
            return result;
        }));
    }

    /** The first thing that went wrong. After a full disk the rollback fails too, and would hide it. */
    public static Throwable causeOf(Throwable failure) {
        return failure instanceof TransactionSystemException rollback && rollback.getApplicationException() != null
                ? causeOf(rollback.getApplicationException())
                : NestedExceptionUtils.getMostSpecificCause(failure);
    }

    public void run(Runnable work) {
        write(() -> {
            work.run();
            return true;
        });
    }
}
