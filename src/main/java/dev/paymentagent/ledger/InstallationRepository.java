package dev.paymentagent.ledger;

import dev.paymentagent.payment.SettingException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Ties a database to one provider and mode, so that a sandbox payment is never taken for a real one. */
@Repository
public class InstallationRepository {

    private final JdbcClient jdbc;

    public InstallationRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public void require(String provider, String mode) {
        jdbc.sql("insert into installation (id, provider, mode) values (1, ?, ?) on conflict (id) do nothing")
                .params(provider, mode)
                .update();
        verify(provider, mode);
    }

    /** Throws if the database belongs to another provider or mode. Writes nothing. */
    public void verify(String provider, String mode) {
        String wanted = provider + " (" + mode + ")";
        String stored = jdbc.sql("select provider, mode from installation")
                .query((row, n) -> row.getString("provider") + " (" + row.getString("mode") + ")")
                .optional()
                .orElse(wanted);
        SettingException.require(
                stored.equals(wanted),
                "This database belongs to " + stored + ", but payments.provider and its key give " + wanted
                        + ". Point payments.data-dir or spring.datasource.url at another database.");
    }
}
