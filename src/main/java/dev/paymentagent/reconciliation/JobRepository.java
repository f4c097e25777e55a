package dev.paymentagent.reconciliation;

import dev.paymentagent.database.Rows;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.json.Json;
import dev.paymentagent.worker.Due;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores when each regular job is next due, so that one replica at a time runs it, and a restart does not put it off. */
@Repository
class JobRepository {

    /** @param lease how long a run may take before another replica takes it over */
    record Job(String name, Duration firstDelay, Duration every, Duration lease) {

        Due due() {
            return new Due(
                    "select due_at from jobs where name = '" + name + "'", (at, now) -> at == null || isDue(at, now));
        }

        /** A time that is further ahead than any run would set shows that the interval has been shortened. */
        private boolean isDue(long at, long now) {
            return at <= now || at > now + every.plus(lease).toMillis();
        }
    }

    record Claim(Job job, Instant until) {}

    private final JdbcClient jdbc;
    private final Transactions transactions;
    private final Clock clock;

    JobRepository(JdbcClient jdbc, Transactions transactions, Clock clock) {
        this.jdbc = jdbc;
        this.transactions = transactions;
        this.clock = clock;
    }

    Optional<Claim> claim(Job job) {
        Instant now = clock.instant();
        Instant due = dueAt(job).orElse(null);
        if (due == null) {
            transactions.run(
                    () -> jdbc.sql("insert into jobs (name, due_at) values (?, ?) on conflict (name) do nothing")
                            .params(job.name(), now.plus(job.firstDelay()).toEpochMilli())
                            .update());
            return Optional.empty();
        }
        if (!job.isDue(due.toEpochMilli(), now.toEpochMilli())) {
            return Optional.empty();
        }
        Claim claim = new Claim(job, now.plus(job.lease()));
        return transactions.write(() -> moveDueTime(job, due, claim.until())) ? Optional.of(claim) : Optional.empty();
    }

    /** If a run was asked for meanwhile, it stays due. */
    void finish(Claim claim, Duration delay, @Nullable Record state) {
        transactions.run(() -> {
            moveDueTime(claim.job(), claim.until(), clock.instant().plus(delay));
            if (state != null) {
                jdbc.sql("update jobs set state = ? where name = ?")
                        .params(Json.write(state), claim.job().name())
                        .update();
            }
        });
    }

    void requestRun(Job job) {
        transactions.run(() -> jdbc.sql(
                        "insert into jobs (name, due_at) values (?, ?) on conflict (name) do update set due_at = excluded.due_at")
                .params(job.name(), clock.millis())
                .update());
    }

    Optional<Instant> dueAt(Job job) {
        return jdbc.sql("select due_at from jobs where name = ?")
                .param(job.name())
                .query((row, n) -> Rows.instant(row, "due_at"))
                .optional();
    }

    <T> Optional<T> state(Job job, Class<T> type) {
        return jdbc.sql("select state from jobs where name = ? and state is not null")
                .param(job.name())
                .query((row, n) -> Json.MAPPER.readValue(row.getString(1), type))
                .optional();
    }

    private boolean moveDueTime(Job job, Instant from, Instant to) {
        return jdbc.sql("update jobs set due_at = ? where name = ? and due_at = ?")
                        .params(to.toEpochMilli(), job.name(), from.toEpochMilli())
                        .update()
                == 1;
    }
}
