package dev.paymentagent.batch;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.database.Columns;
import dev.paymentagent.database.Rows;
import dev.paymentagent.database.Where;
import dev.paymentagent.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores batches. Call the writes in a transaction. */
@Repository
class BatchRepository {
    private static final String WITHOUT_HELD_PAYMENTS =
            "not exists (select 1 from payments where batch_id = batches.id and status || '' = 'awaiting_approval')";

    private final JdbcClient jdbc;

    BatchRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    void insert(Batch draft, Instant deleteAt) {
        new Columns()
                .with("id", draft.id())
                .with("caller", draft.caller())
                .with("created_at", draft.createdAt())
                .with("delete_at", deleteAt)
                .with("lines", Json.write(draft.lines()))
                .insertInto(jdbc, "batches", "")
                .update();
    }

    /** Returns false if another request has already done it. */
    boolean markSubmitted(Batch submitted, Instant remindAt, Instant deleteAt) {
        return jdbc.sql(
                                "update batches set submitted_at = ?, lines = ?, remind_at = ?, delete_at = ? where id = ? and submitted_at is null")
                        .params(
                                requireNonNull(submitted.submittedAt()).toEpochMilli(),
                                Json.write(submitted.lines()),
                                remindAt.toEpochMilli(),
                                deleteAt.toEpochMilli(),
                                submitted.id())
                        .update()
                == 1;
    }

    /** Returns false if another replica has already done it. */
    boolean markReminded(String id) {
        return jdbc.sql("update batches set remind_at = null where id = ? and remind_at is not null")
                        .param(id)
                        .update()
                == 1;
    }

    void keepNewestDrafts(String caller, int count) {
        jdbc.sql("""
                delete from batches where caller = :caller and submitted_at is null and %s and id not in (
                    select id from batches where caller = :caller and submitted_at is null order by id desc limit :count)""".formatted(WITHOUT_HELD_PAYMENTS))
                .param("caller", caller)
                .param("count", count)
                .update();
    }

    /** A batch stays for another day while any of its payments is held. The payments themselves are never deleted. */
    void deleteExpired(Instant now) {
        jdbc.sql("delete from batches where delete_at <= ? and " + WITHOUT_HELD_PAYMENTS)
                .param(now.toEpochMilli())
                .update();
        jdbc.sql("update batches set delete_at = ? where delete_at <= ?")
                .params(now.plus(Duration.ofDays(1)).toEpochMilli(), now.toEpochMilli())
                .update();
    }

    Optional<Batch> find(String id) {
        return select(new Where().and("id = ?", id), 1).stream().findFirst();
    }

    /** @param caller null for every caller's */
    List<Batch> newest(@Nullable String caller, @Nullable String before, int limit) {
        return select(new Where().and("caller = ?", caller).and("id < ?", before), limit);
    }

    List<Batch> toRemindOf(Instant now) {
        return select(new Where().and("remind_at <= ?", now), 10);
    }

    private List<Batch> select(Where where, int limit) {
        return where.select(jdbc, "select * from batches", "order by id desc limit " + limit)
                .query((row, n) -> new Batch(
                        row.getString("id"),
                        row.getString("caller"),
                        Rows.instant(row, "created_at"),
                        Rows.instantOrNull(row, "submitted_at"),
                        Json.MAPPER.readValue(row.getString("lines"), Batch.Lines.class)))
                .list();
    }
}
