package dev.paymentagent.database;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * Prepares statements on the server unless a pooler is in between. Planning them again for each payment costs more than
 * running them. But behind a pooler, the next transaction may get a session that lacks a statement prepared in this one.
 */
public final class PostgresDriver extends org.postgresql.Driver {
    @Override
    public @Nullable Connection connect(String url, Properties settings) throws SQLException {
        Connection connection = super.connect(url, settings);
        if (connection != null && !url.contains("prepareThreshold=") && !settings.containsKey("prepareThreshold")) {
            try {
                if (isPooled(connection)) {
                    connection.unwrap(PGConnection.class).setPrepareThreshold(0);
                } else {
                    planEachRead(connection);
                }
            } catch (SQLException failure) {
                connection.close();
                throw failure;
            }
        }
        return connection;
    }

    /** A pooler makes up the process id that it announces, because its clients have no server process of their own. */
    private static boolean isPooled(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("select pg_backend_pid()")) {
            return !row.next()
                    || row.getInt(1) != connection.unwrap(PGConnection.class).getBackendPID();
        }
    }

    /** The best index for a list depends on its filter's values. Transactions turn the reuse of plans back on. */
    private static void planEachRead(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("set plan_cache_mode = force_custom_plan");
        }
    }
}
