package dev.paymentagent.database;

import dev.paymentagent.payment.SettingException;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.sqlite.SQLiteException;

/** Refuses a SQLite file that is damaged, as one is when a backup is put beside another database's write-ahead log. */
public final class SqliteIntegrity {

    /** Above this size, comparing every index with its table would delay a start by minutes, so only the structure is checked. */
    private static final long FULL_CHECK_BYTES = 100L << 20;

    private SqliteIntegrity() {}

    public static void require(Database database, DataSource pool) {
        if (!database.sqlite()) {
            return;
        }
        String check = database.file().toFile().length() > FULL_CHECK_BYTES ? "quick_check" : "integrity_check";
        SettingException.require(
                isWhole(pool, check),
                database.file().toAbsolutePath().normalize()
                        + " is damaged. Keep its folder, and restore a backup into an empty one, with no -wal or -shm file beside it.");
    }

    private static boolean isWhole(DataSource pool, String check) {
        try {
            return JdbcClient.create(pool)
                    .sql("pragma " + check + "(1)")
                    .query(String.class)
                    .list()
                    .equals(List.of("ok"));
        } catch (RuntimeException failure) {
            if (NestedExceptionUtils.getMostSpecificCause(failure) instanceof SQLiteException cause
                    && cause.getResultCode().name().matches("SQLITE_(CORRUPT.*|NOTADB)")) {
                return false;
            }
            throw failure;
        }
    }
}
