package dev.paymentagent.support.database;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import org.sqlite.JDBC;
import org.sqlite.jdbc4.JDBC4Connection;
import org.sqlite.jdbc4.JDBC4PreparedStatement;

/**
 * SQLite's driver, with connections that keep their prepared statements as PostgreSQL's do. Compiling one of our
 * statements costs more than running it.
 */
final class SqliteDriver extends JDBC {

    static final int MAX_KEPT = 128;

    @Override
    public Connection connect(String url, Properties settings) throws SQLException {
        return new KeepingConnection(url, settings);
    }

    /** The pool lends it to one thread at a time. Closing it frees every statement. */
    private static final class KeepingConnection extends JDBC4Connection {

        /** By their SQL, the longest unused first. A statement in use is not here, so two users never share one. */
        private final Map<String, KeptStatement> idle = new LinkedHashMap<>();

        KeepingConnection(String url, Properties settings) throws SQLException {
            super(url, url.substring(PREFIX.length()), settings);
        }

        @Override
        public PreparedStatement prepareStatement(String sql) throws SQLException {
            KeptStatement kept = idle.remove(sql);
            return kept != null ? kept : new KeptStatement(sql);
        }

        private final class KeptStatement extends JDBC4PreparedStatement {

            KeptStatement(String sql) throws SQLException {
                super(KeepingConnection.this, sql);
            }

            @Override
            public void close() throws SQLException {
                // The driver frees a statement that fails with certain errors.
                if (pointer.isClosed()) {
                    return;
                }
                // Closing the rows ends the read, which would otherwise hold its snapshot.
                rs.close();
                clearParameters();
                if (!equals(idle.computeIfAbsent(sql, unused -> this))) {
                    free();
                } else if (idle.size() > MAX_KEPT) {
                    requireNonNull(idle.remove(idle.keySet().iterator().next())).free();
                }
            }

            private void free() throws SQLException {
                super.close();
            }
        }
    }
}
