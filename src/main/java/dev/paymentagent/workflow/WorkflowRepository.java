package dev.paymentagent.workflow;

import dev.paymentagent.database.Rows;
import dev.paymentagent.database.Where;
import dev.paymentagent.decision.ModelBudget;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores workflows. Lock a workflow before changing it, its steps or its events. */
@Repository
class WorkflowRepository {

    /** The running steps whose run has ended, or must be withdrawn after a cancel. */
    static final String FINISHED_RUNS = """
            from workflow_steps s where s.status = 'running' and exists (
                select 1 from runs r, workflows w where r.id = s.run_id and w.id = s.workflow_id and r.outcome <> 'pending'
                    and (w.cancelled = 1 or r.outcome not in ('paused', 'awaiting_approval', 'scheduled')))""";

    private final JdbcClient jdbc;
    private final StepRepository steps;

    WorkflowRepository(JdbcClient jdbc, StepRepository steps) {
        this.jdbc = jdbc;
        this.steps = steps;
    }

    /** Returns false, and stores nothing, if another workflow has the key. */
    boolean insert(String id, WorkflowPlan plan, Instant now) {
        int inserted = jdbc.sql("""
                        insert into workflows (id, caller, fingerprint, max_cost_usd, max_tokens, created_at, due_at, key_hash)
                        values (?, ?, ?, ?, ?, ?, ?, ?) on conflict (key_hash) do nothing""")
                .params(id, plan.caller(), plan.fingerprint())
                .params(plan.budget().costUsd().toPlainString(), plan.budget().tokens())
                .params(now.toEpochMilli(), now.toEpochMilli())
                .param(plan.keyHash())
                .update();
        if (inserted == 1) {
            steps.insert(id, plan.steps());
        }
        return inserted == 1;
    }

    Optional<Workflow> find(String id) {
        return select(new Where().and("id = ?", id), "").stream().findFirst();
    }

    Workflow get(String id) {
        return find(id).orElseThrow();
    }

    Workflow withKey(String keyHash) {
        return select(new Where().and("key_hash = ?", keyHash), "").get(0);
    }

    /** Until the transaction ends, nobody else can change the workflow or commit a payment for it. */
    Workflow lock(String id) {
        jdbc.sql("update workflows set cancelled = cancelled where id = ?")
                .param(id)
                .update();
        return get(id);
    }

    List<String> newestIds(@Nullable String caller, @Nullable String before, int limit) {
        return ids(new Where()
                .and("caller = ?", caller)
                .and("id < ?", before)
                .select(jdbc, "select id from workflows", "order by id desc limit " + limit));
    }

    List<String> open(String caller) {
        return ids(jdbc.sql("select id from workflows where caller = ? and ended_at is null order by id")
                .param(caller));
    }

    List<String> withUnpaidSteps() {
        return ids(jdbc.sql("select distinct workflow_id from workflow_steps where status <> 'succeeded'"));
    }

    /** Ends any claim, so that a step which is being decided starts again. */
    void requireApproval(String id) {
        jdbc.sql("update workflows set needs_approval = 1, claim = null where id = ?")
                .param(id)
                .update();
    }

    List<String> callersWithWork(Instant now) {
        return ids(jdbc.sql("select distinct caller from workflows where due_at <= ?")
                .param(now.toEpochMilli()));
    }

    Optional<String> mostOverdue(String caller, Instant now) {
        return ids(jdbc.sql("select id from workflows where caller = ? and due_at <= ? order by due_at, id limit 1")
                        .params(caller, now.toEpochMilli()))
                .stream()
                .findFirst();
    }

    List<String> withFinishedRuns(int limit) {
        return ids(jdbc.sql("select distinct s.workflow_id " + FINISHED_RUNS + " limit ?")
                .param(limit));
    }

    List<String> withTextEndedBefore(Instant instant, int limit) {
        return ids(jdbc.sql("select id from workflows where has_text = 1 and ended_at < ? limit ?")
                .params(instant.toEpochMilli(), limit));
    }

    void claim(String id, String claim, Instant until) {
        jdbc.sql("update workflows set claim = ?, due_at = ? where id = ?")
                .params(claim, until.toEpochMilli(), id)
                .update();
    }

    /** Ends any claim. If {@code dueAt} is null, no worker takes the workflow until {@link #wake} is called. */
    void release(String id, @Nullable Instant dueAt, @Nullable Instant pausedSince) {
        jdbc.sql("update workflows set claim = null, due_at = ?, paused_since = ? where id = ?")
                .param(Rows.millis(dueAt))
                .param(Rows.millis(pausedSince))
                .param(id)
                .update();
    }

    void wake(String id, Instant now) {
        jdbc.sql("update workflows set due_at = ? where id = ? and due_at is null")
                .params(now.toEpochMilli(), id)
                .update();
    }

    void cancel(String id) {
        jdbc.sql("update workflows set cancelled = 1 where id = ?").param(id).update();
        release(id, null, null);
    }

    void end(String id, Instant now) {
        jdbc.sql("update workflows set ended_at = ? where id = ?")
                .params(now.toEpochMilli(), id)
                .update();
        release(id, null, null);
    }

    void reopen(String id, Instant now) {
        jdbc.sql("update workflows set cancelled = 0, ended_at = null where id = ?")
                .param(id)
                .update();
        wake(id, now);
    }

    void noteRollback(String id) {
        jdbc.sql("update workflows set rollback_requested = 1 where id = ?")
                .param(id)
                .update();
    }

    void dropClaims(Instant now) {
        jdbc.sql("update workflows set claim = null, due_at = ? where due_at is not null and claim is not null")
                .param(now.toEpochMilli())
                .update();
    }

    void forgetText(String id) {
        if (jdbc.sql("update workflows set has_text = 0 where id = ? and ended_at is not null")
                        .param(id)
                        .update()
                == 0) {
            // It has just been retried.
            return;
        }
        jdbc.sql("update workflow_steps set request = null, message = null where workflow_id = ?")
                .param(id)
                .update();
        jdbc.sql("delete from workflow_events where workflow_id = ?").param(id).update();
    }

    /** The total of every run that the workflow started, including those that paid nothing. */
    ModelBudget spent(String id) {
        return jdbc
                .sql("select cost_usd, tokens from runs where parent_id = ?")
                .param(id)
                .query((row, n) -> new ModelBudget(new BigDecimal(row.getString("cost_usd")), row.getLong("tokens")))
                .list()
                .stream()
                .reduce(ModelBudget.NONE, ModelBudget::plus);
    }

    private static List<String> ids(JdbcClient.StatementSpec select) {
        return select.query((row, n) -> row.getString(1)).list();
    }

    /** Reads the steps after the rows, so that one call never holds two connections. */
    private List<Workflow> select(Where where, String rest) {
        return where.select(jdbc, "select * from workflows", rest).query(WorkflowRepository::map).list().stream()
                .map(workflow -> workflow.withSteps(steps.of(workflow.id())))
                .toList();
    }

    private static Workflow map(ResultSet row, int number) throws SQLException {
        return new Workflow(
                row.getString("id"),
                row.getString("caller"),
                row.getString("key_hash"),
                row.getString("fingerprint"),
                new ModelBudget(new BigDecimal(row.getString("max_cost_usd")), row.getLong("max_tokens")),
                new StepGraph(List.of()),
                Rows.instant(row, "created_at"),
                row.getInt("cancelled") == 1,
                row.getInt("rollback_requested") == 1,
                row.getInt("needs_approval") == 1,
                row.getString("claim"),
                Rows.instantOrNull(row, "due_at"),
                Rows.instantOrNull(row, "paused_since"),
                Rows.instantOrNull(row, "ended_at"));
    }
}
