package dev.paymentagent.run;

import dev.paymentagent.database.Columns;
import dev.paymentagent.database.Rows;
import dev.paymentagent.database.Where;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.IdempotencyKey;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.RunEvent;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.SqlParameterValue;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import tools.jackson.databind.JsonNode;

/** Runs and their events. */
@Repository
public class RunRepository {

    /** Null fields do not filter. {@code before} is the id of the last run of the previous page. */
    public record Filter(
            @Nullable String caller,
            @Nullable String breaker,
            @Nullable String outcome,
            @Nullable Instant from,
            @Nullable Instant to,
            @Nullable String before,
            @Nullable Where words) {}

    public static final String FINISHED_WITH_TEXT =
            "goal is not null and outcome not in ('paused', 'pending', 'awaiting_approval', 'scheduled')";

    /** How far the time in a run's id may be from its {@code created_at}. */
    private static final Duration ID_SLACK = Duration.ofMinutes(2);

    private final JdbcClient jdbc;
    private final Ids ids;

    public RunRepository(JdbcClient jdbc, Ids ids) {
        this.jdbc = jdbc;
        this.ids = ids;
    }

    /**
     * Inserts a new run, or replaces the paused run that it resumes. Returns false if that run is no longer paused.
     *
     * @param labels the search text of a run that has no payment to be found by
     */
    public boolean save(Run run, @Nullable String labels) {
        Run.Source origin = run.origin();
        return new Columns()
                        .with("id", run.id())
                        .with("caller", origin.caller())
                        .with("entrance", origin.entrance())
                        .with("outcome", run.outcome())
                        .with("cost_usd", run.spent().costUsd().toPlainString())
                        .with("tokens", run.spent().tokens())
                        .with("resumes", run.resumes())
                        .with("created_at", run.createdAt())
                        .with("parent_id", origin.parentId())
                        .with("payment_id", run.paymentId())
                        .with("goal", run.goal())
                        .with("search_text", labels)
                        .with("decision", run.decision(), Json::write)
                        .with("trace_id", origin.traceId())
                        .with("key_hash", origin.key(), IdempotencyKey::hash)
                        .with("fingerprint", origin.key(), IdempotencyKey::fingerprint)
                        .with("expires_at", run.expiresAt())
                        .insertInto(jdbc, "runs", """
                on conflict (id) do update set outcome = excluded.outcome, cost_usd = excluded.cost_usd,
                                    tokens = excluded.tokens, resumes = excluded.resumes, payment_id = excluded.payment_id,
                                    decision = excluded.decision, expires_at = excluded.expires_at
                                where runs.outcome = 'paused' and runs.resumes = excluded.resumes - 1""")
                        .update()
                == 1;
    }

    public void append(String runId, List<RunEvent> events) {
        append(runId, StoredEvents.of(events));
    }

    /** Appends events that are already serialized. */
    public void append(String runId, StoredEvents events) {
        jdbc.sql(
                        "insert into run_events (run_id, id, events, compressed, earlier) select ?, ?, ?, ?, count(*) from run_events where run_id = ?")
                .params(runId, ids.next("e"), events.json)
                .param(new SqlParameterValue(Types.BINARY, events.compressed))
                .param(runId)
                .update();
    }

    /** Adds requests to a shared run, and makes that run if it is new. */
    void addToShared(String id, Run first, long requests) {
        jdbc.sql("""
         insert into runs (id, caller, entrance, outcome, cost_usd, tokens, resumes, created_at, requests)
         values (?, ?, ?, ?, '0', 0, 0, ?, ?)
         on conflict (id) do update set requests = runs.requests + excluded.requests""")
                .params(
                        id,
                        first.origin().caller(),
                        EnumNames.of(first.origin().entrance()),
                        EnumNames.of(first.outcome()))
                .params(first.createdAt().toEpochMilli(), requests)
                .update();
    }

    public void setOutcome(String runId, RunOutcome outcome) {
        jdbc.sql("update runs set outcome = ? where id = ?")
                .params(EnumNames.of(outcome), runId)
                .update();
    }

    public void amend(String runId, RunOutcome outcome, Decision decision) {
        jdbc.sql("update runs set outcome = ?, decision = ? where id = ?")
                .params(EnumNames.of(outcome), Json.write(decision), runId)
                .update();
    }

    /** Gives the run a payment that was found in the provider's books. */
    public void attach(String runId, String paymentId, RunOutcome outcome) {
        jdbc.sql("update runs set outcome = ?, payment_id = ?, expires_at = null where id = ?")
                .params(EnumNames.of(outcome), paymentId, runId)
                .update();
    }

    public boolean endPause(String runId, RunOutcome outcome) {
        return jdbc.sql("update runs set outcome = ?, expires_at = null where id = ? and outcome = 'paused'")
                        .params(EnumNames.of(outcome), runId)
                        .update()
                == 1;
    }

    public Optional<Run> find(String id) {
        return jdbc.sql("select * from runs where id = ?")
                .param(id)
                .query(RunRepository::map)
                .optional();
    }

    /** The events as they were written, oldest first. */
    public List<JsonNode> events(String runId) {
        return jdbc
                .sql("select events, compressed from run_events where run_id = ? order by earlier, id")
                .param(runId)
                .query((row, n) -> StoredEvents.in(row).read())
                .list()
                .stream()
                .flatMap(JsonNode::valueStream)
                .toList();
    }

    public List<Run> list(Filter filter, int limit) {
        // Every index is sorted by id, so the times also become bounds on the ids.
        String firstId =
                filter.from() == null ? null : Ids.firstAt("run", filter.from().minus(ID_SLACK));
        String endId =
                filter.to() == null ? null : Ids.firstAt("run", filter.to().plus(ID_SLACK));
        Where where = new Where()
                .and("caller = ?", filter.caller())
                .andStatus("outcome", filter.outcome())
                .and("created_at + 0 >= ?", Rows.millis(filter.from()))
                .and("created_at + 0 < ?", Rows.millis(filter.to()))
                .and("id >= ?", firstId)
                .and("id < ?", endId)
                .and("id < ?", filter.before());
        if (filter.words() != null) {
            where.andAll(filter.words().sql(), filter.words().values());
        }
        if (filter.breaker() == null) {
            return where.select(jdbc, "select * from runs", "order by id desc limit " + limit)
                    .query(RunRepository::map)
                    .list();
        }
        // This reads the index of trips newest first, and looks up only the runs that it names.
        return where.andIf(true, "id = run_id")
                .and("breaker = ?", filter.breaker())
                .and("fired_for = ?", filter.caller())
                .and("run_id >= ?", firstId)
                .and("run_id < ?", endId)
                .and("run_id < ?", filter.before())
                .select(
                        jdbc,
                        "select runs.* from (select breaker, run_id, caller as fired_for from run_firings) firings"
                                + " cross join runs",
                        "order by run_id desc limit " + limit)
                .query(RunRepository::map)
                .list();
    }

    /** The ids of a caller's paused runs. */
    public List<String> paused(String caller, int limit) {
        return new Where()
                .and("caller = ?", caller)
                .andStatus("outcome", "paused")
                .select(jdbc, "select id from runs", "limit " + limit)
                .query((row, n) -> row.getString(1))
                .list();
    }

    public List<Run> pausedPast(Instant now, int limit) {
        return jdbc.sql("select * from runs where expires_at <= ? limit ?")
                .params(now.toEpochMilli(), limit)
                .query(RunRepository::map)
                .list();
    }

    /** The ids of finished runs from before the instant that still have their text. */
    public List<String> withTextBefore(Instant instant, int limit) {
        return jdbc.sql("select id from runs where " + FINISHED_WITH_TEXT + " and created_at < ? limit ?")
                .params(instant.toEpochMilli(), limit)
                .query((row, n) -> row.getString(1))
                .list();
    }

    public void forgetText(String runId) {
        jdbc.sql("update runs set goal = null, decision = null, search_text = null where id = ?")
                .param(runId)
                .update();
        jdbc.sql("delete from run_events where run_id = ?").param(runId).update();
    }

    private static Run map(ResultSet row, int number) throws SQLException {
        String decision = row.getString("decision");
        return new Run(
                row.getString("id"),
                new Run.Source(
                        row.getString("caller"),
                        Rows.constant(row, "entrance", Entrance.class),
                        row.getString("parent_id"),
                        Rows.key(row),
                        row.getString("trace_id")),
                Rows.constant(row, "outcome", RunOutcome.class),
                row.getString("payment_id"),
                row.getString("goal"),
                decision == null ? null : Json.MAPPER.readValue(decision, Decision.class),
                new ModelBudget(new BigDecimal(row.getString("cost_usd")), row.getLong("tokens")),
                row.getInt("resumes"),
                Rows.instant(row, "created_at"),
                Rows.instantOrNull(row, "expires_at"),
                row.getObject("requests") == null ? null : row.getLong("requests"));
    }
}
