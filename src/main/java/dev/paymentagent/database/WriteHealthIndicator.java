package dev.paymentagent.database;

import java.time.Duration;
import java.util.concurrent.locks.ReentrantLock;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.TransactionException;

/** Reports whether SQLite accepts writes. The standard check only reads, so it passes on a full disk. */
final class WriteHealthIndicator implements HealthIndicator {

    /** The health endpoint needs no key, so the result is cached for this long. */
    private static final Duration CACHE_TIME = Duration.ofSeconds(1);

    private final JdbcClient jdbc;
    private final Transactions transactions;
    private final ReentrantLock checking = new ReentrantLock();
    private long nextCheckNanos = System.nanoTime();
    private volatile boolean writable = true;

    WriteHealthIndicator(JdbcClient jdbc, Transactions transactions) {
        this.jdbc = jdbc;
        this.transactions = transactions;
    }

    @Override
    public Health health() {
        if (checking.tryLock()) {
            try {
                if (System.nanoTime() - nextCheckNanos >= 0) {
                    writable = tryWrite();
                    nextCheckNanos = System.nanoTime() + CACHE_TIME.toNanos();
                }
            } finally {
                checking.unlock();
            }
        }
        return writable
                ? Health.up().build()
                : Health.down()
                        .withDetail("error", "The database takes no writes.")
                        .build();
    }

    private boolean tryWrite() {
        try {
            // Nothing reads this number, but setting it writes a page to disk.
            transactions.run(() -> jdbc.sql("pragma user_version = 0").update());
            return true;
        } catch (DataAccessException | TransactionException failure) {
            return false;
        }
    }
}
