package dev.paymentagent.database;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Runs every database write. Reads need no transaction. The work must make no remote call, and must use no thread-local
 * state, because on SQLite it runs on another thread.
 */
public class Transactions {

    private static final Duration MAX_QUEUE_WAIT = Duration.ofSeconds(5);

    private final TransactionTemplate transaction;
    private final @Nullable GroupCommit groupCommit;
    private volatile Runnable onNewWork = () -> {};

    /** @param singleWriter true for SQLite, whose writers queue in this process instead of polling the file lock */
    public Transactions(PlatformTransactionManager manager, boolean singleWriter) {
        this.transaction = new TransactionTemplate(manager);
        this.groupCommit = singleWriter ? new GroupCommit(manager, MAX_QUEUE_WAIT) : null;
    }

    /** Returns once the work is committed. If the work throws, nothing is kept. A nested call joins the outer one. */
    public <T> T write(Supplier<T> work) {
        if (TransactionSynchronizationManager.isActualTransactionActive()) {
            return work.get();
        }
        Supplier<T> checked = () -> requireNonNull(work.get(), "Work must return a value; use run() for none");
        if (groupCommit != null) {
            return groupCommit.write(checked);
        }
        return requireNonNull(transaction.execute(status -> checked.get()));
    }

    /** Returns the original failure. On a full disk the rollback fails too, and its exception would hide it. */
    public static Throwable causeOf(Throwable failure) {
        return failure instanceof TransactionSystemException rollback && rollback.getApplicationException() != null
                ? causeOf(rollback.getApplicationException())
                : NestedExceptionUtils.getMostSpecificCause(failure);
    }

    /** Changes rows until {@code next} finds none, with one transaction for each batch. Returns how many were changed. */
    public <T> int inBatches(Supplier<List<T>> next, Predicate<T> change) {
        int changed = 0;
        for (List<T> some = next.get(); !some.isEmpty(); some = next.get()) {
            List<T> batch = some;
            changed += write(() -> (int) batch.stream().filter(change).count());
        }
        return changed;
    }

    /** Call it in a transaction that makes background work, so that the work starts as soon as it is committed. */
    public void announceWork() {
        if (TransactionSynchronizationManager.isSynchronizationActive()) {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    onNewWork.run();
                }
            });
        }
    }

    public void onNewWork(Runnable listener) {
        onNewWork = listener;
    }

    public void run(Runnable work) {
        write(() -> {
            work.run();
            return true;
        });
    }
}
