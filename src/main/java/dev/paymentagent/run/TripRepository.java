package dev.paymentagent.run;

import dev.paymentagent.database.Rows;
import dev.paymentagent.database.Where;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** An index of the brakes and circuits that fired in each run, used to filter runs and to tune thresholds. */
@Repository
public class TripRepository {

    public record Pattern(String breaker, String trigger, long count, Instant lastAt, String latestRunId) {}

    private final JdbcClient jdbc;

    public TripRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public void add(String breaker, String trigger, String runId, String caller, Instant at) {
        jdbc.sql("insert into run_firings (breaker, cause, run_id, caller, created_at) values (?, ?, ?, ?, ?)"
                        + " on conflict (breaker, run_id) do nothing")
                .params(breaker, trigger, runId, caller, at.toEpochMilli())
                .update();
    }

    /** Counts more firings in a shared run. */
    void addToShared(Firing firing, String runId, Run first, long times) {
        jdbc.sql("""
         insert into run_firings (breaker, cause, run_id, caller, created_at, times) values (?, ?, ?, ?, ?, ?)
         on conflict (breaker, run_id) do update set times = run_firings.times + excluded.times""")
                .params(
                        firing.breaker(),
                        firing.trigger(),
                        runId,
                        first.origin().caller(),
                        first.createdAt().toEpochMilli(),
                        times)
                .update();
    }

    /** The most frequent first. */
    public List<Pattern> patterns(@Nullable String caller, @Nullable Instant from, @Nullable Instant to) {
        return new Where()
                .and("caller = ?", caller)
                .and("created_at >= ?", Rows.millis(from))
                .and("created_at < ?", Rows.millis(to))
                .select(
                        jdbc,
                        "select breaker, cause, sum(times) as runs, max(created_at) as last_at, max(run_id) as latest"
                                + " from run_firings",
                        "group by breaker, cause order by runs desc, breaker, cause limit 100")
                .query((row, n) -> new Pattern(
                        row.getString("breaker"),
                        row.getString("cause"),
                        row.getLong("runs"),
                        Rows.instant(row, "last_at"),
                        row.getString("latest")))
                .list();
    }
}
