package dev.paymentagent.audit;

import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.Ids;
import dev.paymentagent.support.Json;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.Assert;

/** Adds entries to the audit trail. Nothing changes or deletes one. */
@Repository
public class AuditLog {

    public enum SubjectType {
        CALLER,
        KEY,
        BUDGET,
        PAYEE,
        TOOL,
        CIRCUIT,
        PAYMENT,
        RUN
    }

    public enum Action {
        CREATED,
        UPDATED,
        DELETED
    }

    /** {@code before} and {@code after} are written as JSON, and must hold no secret. */
    public record Change(
            SubjectType subjectType,
            String subjectId,
            Action action,
            @Nullable Object before,
            @Nullable Object after) {

        /** A creation if there is no {@code before}, a deletion if there is no {@code after}, and otherwise an update. */
        public static Change of(SubjectType type, String id, @Nullable Object before, @Nullable Object after) {
            if (before == null) {
                return new Change(type, id, Action.CREATED, null, after);
            }
            return new Change(type, id, after == null ? Action.DELETED : Action.UPDATED, before, after);
        }
    }

    private final JdbcClient jdbc;
    private final Ids ids;
    private final Clock clock;

    public AuditLog(JdbcClient jdbc, Ids ids, Clock clock) {
        this.jdbc = jdbc;
        this.ids = ids;
        this.clock = clock;
    }

    public void record(String actor, @Nullable String reason, Change change) {
        Assert.state(
                TransactionSynchronizationManager.isActualTransactionActive(),
                "An audit entry must be written in the transaction that makes its change.");
        jdbc.sql("""
                insert into audit_entries (id, created_at, actor, subject_type, subject_id, action, reason, before_state, after_state)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?)""")
                .params(ids.next("aud"), clock.millis(), actor)
                .params(EnumNames.of(change.subjectType()), change.subjectId(), EnumNames.of(change.action()))
                .param(reason)
                .param(change.before() == null ? null : Json.write(change.before()))
                .param(change.after() == null ? null : Json.write(change.after()))
                .update();
    }
}
