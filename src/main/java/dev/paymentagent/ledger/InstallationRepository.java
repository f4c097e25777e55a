package dev.paymentagent.ledger;

import dev.paymentagent.database.Rows;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.SettingException;
import java.time.Instant;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The one row that describes this database as a whole. Call the writes in a transaction. */
@Repository
public class InstallationRepository {

    /** @param since when this database first marked its payments with the identity */
    record Identity(String secret, Instant since) {}

    private final JdbcClient jdbc;

    public InstallationRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /**
     * Ties the database to one provider and mode, so that a sandbox payment is never taken for a real one. Returns true if the
     * database is new.
     */
    public boolean require(String provider, String mode) {
        int added = jdbc.sql(
                        "insert into installation (id, provider, mode) values (1, ?, ?) on conflict (id) do nothing")
                .params(provider, mode)
                .update();
        verify(provider, mode);
        jdbc.sql("update installation set provider = ? where provider = ?")
                .params(provider, PaymentProvider.NONE)
                .update();
        return added == 1;
    }

    /** Does nothing if the database already has an identity. */
    Identity identify(String secret, Instant now, Instant completeUntil) {
        jdbc.sql("""
                        update installation set secret = coalesce(secret, ?), identified_at = ?,
                            complete_until = coalesce(complete_until, ?) where identified_at is null""")
                .params(secret, now.toEpochMilli(), completeUntil.toEpochMilli())
                .update();
        return jdbc.sql("select secret, identified_at from installation")
                .query((row, n) -> new Identity(row.getString("secret"), Rows.instant(row, "identified_at")))
                .single();
    }

    /** The ledger is known to have every payment that was made before this time. */
    public Instant completeUntil() {
        return jdbc.sql("select complete_until from installation")
                .query((row, n) -> Rows.instant(row, "complete_until"))
                .single();
    }

    /** Does nothing during a restore's hold, when the ledger may still lack payments. */
    public void markComplete(Instant until) {
        jdbc.sql("update installation set complete_until = ?, unchecked_since = null where held_since is null")
                .param(until.toEpochMilli())
                .update();
    }

    void extendQueue(Instant now, Instant until) {
        jdbc.sql(
                        "update installation set queue_since = case when queue_until > :now then queue_since else :now end, queue_until = :until")
                .param("now", now.toEpochMilli())
                .param("until", until.toEpochMilli())
                .update();
    }

    /** Since when scheduled payments have been queuing for a provider that is up. It is {@code now} if they are not. */
    Instant queuedSince(Instant now) {
        return jdbc.sql("select queue_since from installation where queue_until > ?")
                .param(now.toEpochMilli())
                .query((row, n) -> Rows.instant(row, "queue_since"))
                .optional()
                .orElse(now);
    }

    /** Throws if the database belongs to another provider or mode. One that had no provider may be given one. Writes nothing. */
    public void verify(String provider, String mode) {
        String wanted = provider + " (" + mode + ")";
        String stored = jdbc.sql("select provider, mode from installation")
                .query((row, n) -> row.getString("provider") + " (" + row.getString("mode") + ")")
                .optional()
                .orElse(wanted);
        SettingException.require(
                stored.equals(wanted) || stored.equals(PaymentProvider.NONE + " (" + mode + ")"),
                "This database belongs to " + stored + ", but payments.provider and its key give " + wanted
                        + ". Point payments.data-dir or spring.datasource.url at another database.");
    }
}
