package dev.paymentagent.ledger;

import dev.paymentagent.database.Rows;
import dev.paymentagent.payment.IdempotencyKey;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Idempotency keys. The table's primary key lets only one of several concurrent requests with the same key pay. */
@Repository
public class IdempotencyKeyRepository {

    public record Use(String fingerprint, String runId, boolean deciding) {}

    private final JdbcClient jdbc;

    public IdempotencyKeyRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** An expired claim is ignored, because its run stopped before it stored anything. */
    public Optional<Use> find(String hash, Instant now) {
        return jdbc.sql(
                        "select * from idempotency_keys where key_hash = ? and (claimed_until is null or claimed_until > ?)")
                .params(hash, now.toEpochMilli())
                .query((row, n) -> new Use(
                        row.getString("fingerprint"),
                        row.getString("run_id"),
                        Rows.instantOrNull(row, "claimed_until") != null))
                .optional();
    }

    /** Holds the key while the run decides. */
    public boolean claim(IdempotencyKey key, String runId, Instant now, Instant until) {
        return take(key, runId, now, until);
    }

    /** Gives the key permanently to a run that has a payment, or is paused. */
    public boolean bind(IdempotencyKey key, String runId, Instant now) {
        return take(key, runId, now, null);
    }

    public void release(IdempotencyKey key, String runId) {
        jdbc.sql("delete from idempotency_keys where key_hash = ? and run_id = ?")
                .params(key.hash(), runId)
                .update();
    }

    /** Leaves the key alone if the run did commit a payment or a pause. */
    public void releaseClaim(IdempotencyKey key, String runId) {
        jdbc.sql("delete from idempotency_keys where key_hash = ? and run_id = ? and claimed_until is not null")
                .params(key.hash(), runId)
                .update();
    }

    public boolean anyClaimEndsBefore(long epochMillis) {
        return jdbc.sql("select 1 from idempotency_keys where claimed_until < ? limit 1")
                .param(epochMillis)
                .query(Integer.class)
                .optional()
                .isPresent();
    }

    public void dropClaimsEndingBefore(long epochMillis) {
        jdbc.sql("delete from idempotency_keys where claimed_until < ?")
                .param(epochMillis)
                .update();
    }

    private boolean take(IdempotencyKey key, String runId, Instant now, @Nullable Instant until) {
        return jdbc.sql("""
                                insert into idempotency_keys (key_hash, fingerprint, run_id, claimed_until)
                                values (?, ?, ?, ?)
                                on conflict (key_hash) do update set fingerprint = excluded.fingerprint,
                                    run_id = excluded.run_id, claimed_until = excluded.claimed_until
                                where idempotency_keys.run_id = excluded.run_id or idempotency_keys.claimed_until <= ?""")
                        .params(key.hash(), key.fingerprint(), runId)
                        .param(Rows.millis(until))
                        .param(now.toEpochMilli())
                        .update()
                == 1;
    }
}
