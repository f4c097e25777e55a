package dev.paymentagent.simulation;

import dev.paymentagent.support.database.Transactions;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;

/** The real schema on an in-memory SQLite database, which outlives the processes that use it. */
final class Disk implements AutoCloseable {

    /** The checks' own view, with no faults. */
    final JdbcClient jdbc;

    final Transactions transactions;

    private final SingleConnectionDataSource database = new SingleConnectionDataSource("jdbc:sqlite::memory:", true);
    private final List<String> tables;

    Disk() {
        Properties options = new Properties();
        options.setProperty("jdbc.get_generated_keys", "false");
        database.setConnectionProperties(options);
        Flyway.configure().dataSource(database).load().migrate();
        jdbc = JdbcClient.create(database);
        transactions = new Transactions(new JdbcTransactionManager(database), false);
        tables = jdbc.sql("select name from sqlite_master where type = 'table'")
                .query(String.class)
                .list();
    }

    void erase() {
        tables.forEach(table -> jdbc.sql("delete from " + table).update());
    }

    /** @param stalls false for code that holds a lock while it waits for the database */
    DataSource seenBy(Life life, Bug bug, boolean stalls) {
        return new DelegatingDataSource(database) {
            @Override
            public Connection getConnection() throws SQLException {
                Connection real = database.getConnection();
                if (stalls) {
                    life.mayStallOrCrash("before the database");
                } else {
                    life.mayCrash("before the database");
                }
                if (life.fault("database unreachable", 5)) {
                    throw new SQLException("unreachable", "08001");
                }
                return (Connection) Proxy.newProxyInstance(
                        getClass().getClassLoader(),
                        new Class<?>[] {Connection.class},
                        (proxy, method, arguments) -> call(real, method, arguments, life, bug));
            }
        };
    }

    @Override
    public void close() {
        database.destroy();
    }

    private static Object call(Connection real, Method method, Object[] arguments, Life life, Bug bug)
            throws Throwable {
        if (method.getName().equals("commit")) {
            commit(real, life, bug);
            return null;
        }
        if (method.getName().equals("prepareStatement")) {
            return real.prepareStatement(bug.plantIn((String) arguments[0]));
        }
        try {
            return method.invoke(real, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    private static void commit(Connection real, Life life, Bug bug) throws SQLException {
        life.mayCrash("before a commit");
        if (life.fault("commit fails", 20)) {
            real.rollback();
            if (bug == Bug.FAILED_COMMIT_IS_SWALLOWED) {
                return;
            }
            throw new SQLException("not committed", "08006");
        }
        real.commit();
        life.mayCrash("after a commit");
        if (life.fault("commit succeeds but reports failure", 20)) {
            throw new SQLException("connection lost", "08006");
        }
    }
}
