package dev.paymentagent.benchmark;

import dev.paymentagent.payment.Ids;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Reads the rows that were added after it was constructed. It uses its own connections. */
final class Audit {

    private final JdbcClient jdbc;
    private final Instant since = Instant.now();

    Audit(String url) {
        jdbc = JdbcClient.create(new DriverManagerDataSource(url));
    }

    /** These payments must be the only new ones, and each must be succeeded, with its key, run and events. */
    void requireLedgerToHold(Collection<Charge> replies) {
        String first = Ids.firstAt("pay", since);
        String all = "select id, amount_minor from payments p where id >= ?";
        Charge.requireSame("The replies and the ledger", replies, charges(all, first));
        Charge.requireSame("The replies and the complete records", replies, charges(all + """
                 and status || '' = 'succeeded'
                and exists (select 1 from idempotency_keys k where k.key_hash = p.key_hash and k.run_id = p.run_id)
                and exists (select 1 from runs r where r.id = p.run_id and r.outcome || '' = 'succeeded')
                and (select count(*) from run_events e where e.run_id = p.run_id) >= 2""", first));
    }

    List<Charge> sandboxCharges() {
        return charges(
                "select payment_id, amount_minor from sandbox_entries where created_at >= ? and state = 'paid'",
                since.toEpochMilli());
    }

    /** Counts every refusal in the database, not only the new ones. */
    long refusals() {
        return jdbc.sql("select sum(coalesce(requests, 1)) from runs where outcome = 'circuit_open'")
                .query(Long.class)
                .single();
    }

    private List<Charge> charges(String sql, Object from) {
        return jdbc.sql(sql)
                .param(from)
                .query((row, number) -> new Charge(row.getString(1), row.getLong(2)))
                .list();
    }
}
