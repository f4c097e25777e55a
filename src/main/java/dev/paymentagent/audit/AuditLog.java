package dev.paymentagent.audit;

import dev.paymentagent.audit.AuditEntry.Action;
import dev.paymentagent.audit.AuditEntry.SubjectType;
import dev.paymentagent.database.Rows;
import dev.paymentagent.database.Where;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.web.Page;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.Assert;
import tools.jackson.databind.JsonNode;

/** The audit trail. Entries are never removed, and only an erasure changes their text. */
@Repository
public class AuditLog {

    /** {@code before} and {@code after} are written as JSON objects, and must hold no secret. */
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

    public void record(Actor actor, Change change) {
        Assert.state(
                TransactionSynchronizationManager.isActualTransactionActive(),
                "An audit entry must be written in the transaction that makes its change.");
        jdbc.sql("""
                insert into audit_entries (id, created_at, actor, subject_type, subject_id, action, reason, before_state, after_state)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?)""")
                .params(ids.next("aud"), clock.millis(), actor.name())
                .params(EnumNames.of(change.subjectType()), change.subjectId(), EnumNames.of(change.action()))
                .param(actor.reason())
                .param(change.before() == null ? null : Json.write(change.before()))
                .param(change.after() == null ? null : Json.write(change.after()))
                .update();
    }

    public Page<AuditEntry> page(AuditQuery query, @Nullable Integer size, @Nullable String cursor) {
        return Page.of(size, limit -> newest(query, cursor, limit), AuditEntry::id, entry -> entry);
    }

    /** @param before the id of the last entry of the previous page */
    public List<AuditEntry> newest(AuditQuery query, @Nullable String before, int limit) {
        return new Where()
                .and("actor = ?", query.actor())
                .and("subject_type = ?", query.subjectType())
                .and("subject_id = ?", query.subjectId())
                .and("action = ?", query.action())
                .and("id >= ?", query.from() == null ? null : Ids.firstAt("aud", query.from()))
                .and("id < ?", query.to() == null ? null : Ids.firstAt("aud", query.to()))
                .and("id < ?", before)
                .select(jdbc, "select * from audit_entries", "order by id desc limit " + limit)
                .query((row, n) -> new AuditEntry(
                        row.getString("id"),
                        Rows.instant(row, "created_at"),
                        row.getString("actor"),
                        Rows.constant(row, "subject_type", SubjectType.class),
                        row.getString("subject_id"),
                        Rows.constant(row, "action", Action.class),
                        row.getString("reason"),
                        json(row.getString("before_state")),
                        json(row.getString("after_state"))))
                .list();
    }

    private static @Nullable JsonNode json(@Nullable String text) {
        return text == null ? null : Json.MAPPER.readTree(text);
    }
}
