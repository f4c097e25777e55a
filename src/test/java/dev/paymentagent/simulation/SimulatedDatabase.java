package dev.paymentagent.simulation;

import static java.util.stream.Collectors.toMap;

import dev.paymentagent.database.Transactions;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.springframework.aop.support.AopUtils;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;

/** The real schema on an in-memory SQLite database, which outlives the processes that use it. */
final class SimulatedDatabase implements AutoCloseable {

    /** The checks' own view, with no faults. */
    final JdbcClient jdbc;

    final Transactions transactions;

    private final SingleConnectionDataSource dataSource = new SingleConnectionDataSource("jdbc:sqlite::memory:", true);
    private final Map<String, PreparedStatement> statements = new HashMap<>();
    private final List<String> tables;

    SimulatedDatabase() {
        Properties options = new Properties();
        options.setProperty("jdbc.get_generated_keys", "false");
        dataSource.setConnectionProperties(options);
        Flyway.configure().dataSource(dataSource).load().migrate();
        jdbc = JdbcClient.create(dataSource);
        transactions = new Transactions(new JdbcTransactionManager(dataSource), false);
        tables = jdbc.sql(
                        "select name from sqlite_master where type = 'table' and name <> 'callers_version' and name not glob 'payment_search_*'")
                .query(String.class)
                .list();
    }

    void erase() {
        tables.forEach(table -> jdbc.sql("delete from " + table).update());
        jdbc.sql("update callers_version set version = 'first'").update();
    }

    /** The rows of each table. The search index is left out, since a trigger fills it. */
    Map<String, List<Map<String, Object>>> backUp() {
        return Stream.concat(tables.stream(), Stream.of("callers_version"))
                .filter(table -> !table.equals("payment_search"))
                .collect(toMap(
                        table -> table,
                        table -> jdbc.sql("select * from " + table).query().listOfRows()));
    }

    void restore(Map<String, List<Map<String, Object>>> backup) {
        erase();
        jdbc.sql("delete from callers_version").update();
        backup.forEach((table, rows) -> rows.forEach(row -> jdbc.sql("insert into " + table + " values (:row)")
                .param("row", new ArrayList<>(row.values()))
                .update()));
    }

    /** @param stalls false for code that holds a lock while it waits for the database */
    DataSource seenBy(ProcessState process, PlantedBug bug, boolean stalls) {
        return new DelegatingDataSource(dataSource) {
            @Override
            public Connection getConnection() throws SQLException {
                Connection real = dataSource.getConnection();
                if (stalls) {
                    process.mayStallOrCrash("before the database");
                } else {
                    process.mayCrash("before the database");
                }
                if (process.fault("database unreachable", 5)) {
                    throw new SQLException("unreachable", "08001");
                }
                return (Connection) Proxy.newProxyInstance(
                        getClass().getClassLoader(),
                        new Class<?>[] {Connection.class},
                        (proxy, method, arguments) -> call(real, method, arguments, process, bug));
            }
        };
    }

    @Override
    public void close() {
        dataSource.destroy();
    }

    private Object call(Connection real, Method method, Object[] arguments, ProcessState process, PlantedBug bug)
            throws Throwable {
        if (method.getName().equals("commit")) {
            commit(real, process, bug);
            return null;
        }
        if (method.getName().equals("prepareStatement")) {
            return statements.computeIfAbsent(bug.plantIn((String) arguments[0]), sql -> reusable(real, sql));
        }
        return AopUtils.invokeJoinpointUsingReflection(real, method, arguments);
    }

    /** Preparing a statement costs more than running it, so each is prepared once and never closed. */
    private static PreparedStatement reusable(Connection connection, String sql) {
        try {
            PreparedStatement real = connection.prepareStatement(sql);
            return (PreparedStatement) Proxy.newProxyInstance(
                    SimulatedDatabase.class.getClassLoader(),
                    new Class<?>[] {PreparedStatement.class},
                    (proxy, method, arguments) -> method.getName().equals("close")
                            ? null
                            : AopUtils.invokeJoinpointUsingReflection(real, method, arguments));
        } catch (SQLException invalid) {
            throw new IllegalStateException(sql, invalid);
        }
    }

    private static void commit(Connection real, ProcessState process, PlantedBug bug) throws SQLException {
        process.mayCrash("before a commit");
        if (process.fault("commit fails", 20)) {
            real.rollback();
            if (bug == PlantedBug.FAILED_COMMIT_IS_SWALLOWED) {
                return;
            }
            throw new SQLException("not committed", "08006");
        }
        real.commit();
        process.mayCrash("after a commit");
        if (process.fault("commit succeeds but reports failure", 20)) {
            throw new SQLException("connection lost", "08006");
        }
    }
}
