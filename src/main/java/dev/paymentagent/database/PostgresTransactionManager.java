package dev.paymentagent.database;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.DefaultTransactionStatus;

/**
 * Starts every transaction with the settings that the ledger relies on. They are set for each transaction, and not for
 * the session, because a pooler such as PgBouncer gives each transaction whichever session is free.
 */
public final class PostgresTransactionManager extends JdbcTransactionManager {

    static final int LOCK_WAIT_SECONDS = 4;

    /**
     * Under read committed, a conditional update waits for a concurrent one and then tests its condition again. Under a
     * stricter level it would fail. The idle timeout ends the transaction of a frozen replica. It is shorter than the
     * lock timeout, so a transaction that waits for the frozen replica's lock gets it.
     *
     * <p>Plans are reused only once there are a few thousand payments. A plan that was made for an almost empty table may read all of
     * it, and would go on doing so as the table grows.
     */
    public static final String SETTINGS = """
            set transaction isolation level read committed;
            select set_config('idle_in_transaction_session_timeout', '3s', true), set_config('lock_timeout', '%ds', true),
                set_config('plan_cache_mode',
                    case when pg_relation_size(to_regclass('payments')) > 1000000 then 'auto' else 'force_custom_plan' end, true)""".formatted(LOCK_WAIT_SECONDS);

    public PostgresTransactionManager(DataSource pool) {
        super(pool);
    }

    @Override
    protected void prepareTransactionalConnection(Connection connection, TransactionDefinition definition)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(SETTINGS)) {
            statement.execute();
        }
    }

    /** If the work caught a failed statement, PostgreSQL would roll back on commit and report no error. */
    @Override
    protected void prepareForCommit(DefaultTransactionStatus status) {
        try {
            BaseConnection connection =
                    DataSourceUtils.getConnection(obtainDataSource()).unwrap(BaseConnection.class);
            if (connection.getTransactionState() == TransactionState.FAILED) {
                throw new SQLException("A statement in this transaction failed, so nothing in it is kept.");
            }
        } catch (SQLException failure) {
            throw new UncategorizedSQLException("Commit", null, failure);
        }
    }
}
