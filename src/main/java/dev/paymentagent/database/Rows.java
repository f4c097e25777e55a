package dev.paymentagent.database;

import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.IdempotencyKey;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/** Reads and writes the column types that both databases share. */
public final class Rows {

    private Rows() {}

    public static Instant instant(ResultSet row, String column) throws SQLException {
        return Instant.ofEpochMilli(row.getLong(column));
    }

    public static @Nullable Instant instantOrNull(ResultSet row, String column) throws SQLException {
        long millis = row.getLong(column);
        return row.wasNull() ? null : Instant.ofEpochMilli(millis);
    }

    public static <E extends Enum<E>> E constant(ResultSet row, String column, Class<E> type) throws SQLException {
        return EnumNames.parse(type, column, row.getString(column));
    }

    public static @Nullable Long millis(@Nullable Instant instant) {
        return instant == null ? null : instant.toEpochMilli();
    }

    /** A value as its column holds it. */
    public static @Nullable Object stored(@Nullable Object value) {
        if (value instanceof Instant instant) {
            return instant.toEpochMilli();
        } else if (value instanceof Enum<?> constant) {
            return EnumNames.of(constant);
        } else if (value instanceof Boolean flag) {
            return flag ? 1 : 0;
        }
        return value instanceof Currency currency ? currency.getCurrencyCode() : value;
    }

    public static @Nullable IdempotencyKey key(ResultSet row) throws SQLException {
        String hash = row.getString("key_hash");
        return hash == null ? null : new IdempotencyKey(hash, row.getString("fingerprint"));
    }
}
