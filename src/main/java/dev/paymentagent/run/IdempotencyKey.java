package dev.paymentagent.run;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * An idempotency key, as it is stored.
 *
 * @param hash of the caller and the key, so keys are scoped to callers and can be given to a provider
 * @param fingerprint a hash of the parsed request
 */
public record IdempotencyKey(String hash, String fingerprint) {

    public static @Nullable IdempotencyKey in(ResultSet row) throws SQLException {
        String hash = row.getString("key_hash");
        return hash == null ? null : new IdempotencyKey(hash, row.getString("fingerprint"));
    }
}
