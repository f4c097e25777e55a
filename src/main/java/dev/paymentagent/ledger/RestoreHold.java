package dev.paymentagent.ledger;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.audit.AuditLog;
import dev.paymentagent.support.database.Rows;
import dev.paymentagent.support.database.Transactions;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Holds the work that was waiting in a restored database. Someone may have rejected, cancelled or forbidden it after the
 * backup was taken, and the database cannot know. Nothing is cached, so a release reaches every replica at once.
 */
@Repository
public class RestoreHold {
    public static final String REASON =
            "The database was restored from a backup, so what was waiting in it is held until an operator releases it.";

    private final JdbcClient jdbc;
    private final Transactions transactions;
    private final AuditLog audit;

    RestoreHold(JdbcClient jdbc, Transactions transactions, AuditLog audit) {
        this.jdbc = jdbc;
        this.transactions = transactions;
        this.audit = audit;
    }

    public Optional<Instant> since() {
        return jdbc.sql("select held_since from installation where held_since is not null")
                .query((row, n) -> Rows.instant(row, "held_since"))
                .optional();
    }

    public boolean isOn() {
        return since().isPresent();
    }

    /** Whether something that was made at this time is held. */
    public boolean covers(Instant createdAt) {
        return since().filter(restored -> !createdAt.isAfter(restored)).isPresent();
    }

    public void release(Actor operator) {
        transactions.run(() -> {
            if (jdbc.sql("update installation set held_since = null where held_since is not null")
                            .update()
                    == 1) {
                audit.record(
                        operator,
                        new AuditLog.Change(
                                AuditEntry.SubjectType.RESTORE,
                                "restore",
                                AuditEntry.Action.RELEASED,
                                Map.of("held", true),
                                Map.of("held", false)));
            }
        });
    }

    void begin(Instant now) {
        jdbc.sql("update installation set held_since = ?")
                .param(now.toEpochMilli())
                .update();
    }
}
