package dev.paymentagent.database;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Named locks that last until the transaction ends, for a check that no single row can guard. Read after locking, in a
 * statement of its own. SQLite has one writer at a time, so it needs none.
 */
@Component
public class Locks {

    private final JdbcClient jdbc;
    private final Database database;

    public Locks(JdbcClient jdbc, Database database) {
        this.jdbc = jdbc;
        this.database = database;
    }

    public void exclusive(String name) {
        take("select pg_advisory_xact_lock(hashtextextended(?, 0))", name);
    }

    /** Waits only for an exclusive lock with the same name. */
    public void shared(String name) {
        take("select pg_advisory_xact_lock_shared(hashtextextended(?, 0))", name);
    }

    private void take(String sql, String name) {
        if (!database.sqlite() && TransactionSynchronizationManager.isActualTransactionActive()) {
            jdbc.sql(sql).param(name).query().singleRow();
        }
    }
}
