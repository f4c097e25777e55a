package dev.paymentagent.circuit;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.audit.AuditLog;
import dev.paymentagent.circuit.SharedState.Phase;
import dev.paymentagent.database.Rows;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.webhook.EventPublisher;
import dev.paymentagent.webhook.EventPublisher.Topic;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The repository through which replicas share their circuits. */
final class CircuitRepository {

    record Row(long version, SharedState state) {
        static final Row ABSENT = new Row(0, SharedState.closed(0));
    }

    /** The current row, and whether this call wrote it. */
    record Change(Row row, boolean written) {}

    private final JdbcClient jdbc;
    private final Transactions transactions;
    private final EventPublisher eventPublisher;

    private final AuditLog audit;

    CircuitRepository(JdbcClient jdbc, Transactions transactions, EventPublisher eventPublisher, AuditLog audit) {
        this.audit = audit;
        this.jdbc = jdbc;
        this.transactions = transactions;
        this.eventPublisher = eventPublisher;
    }

    Map<String, Long> versions() {
        Map<String, Long> versions = new HashMap<>();
        jdbc.sql("select name, version from circuits").query(row -> {
            versions.put(row.getString("name"), row.getLong("version"));
        });
        return versions;
    }

    Row read(String name) {
        return jdbc.sql("select version, phase, since_ms, until_ms, failures from circuits where name = ?")
                .param(name)
                .query((row, index) -> new Row(
                        row.getLong("version"),
                        new SharedState(
                                Rows.constant(row, "phase", Phase.class),
                                row.getLong("since_ms"),
                                row.getLong("until_ms"),
                                row.getInt("failures"))))
                .optional()
                .orElse(Row.ABSENT);
    }

    /** Stores the state that {@code decide} returns, if any. If another replica writes first, it decides again. */
    Change change(String name, Function<Row, Optional<SharedState>> decide) {
        return transactions.write(() -> {
            while (true) {
                Row row = read(name);
                SharedState next = decide.apply(row).orElse(null);
                if (next == null) {
                    return new Change(row, false);
                }
                if (compareAndSet(name, row.version(), next)) {
                    publishChange(name, row.state(), next);
                    return new Change(new Row(row.version() + 1, next), true);
                }
            }
        });
    }

    /** Stores an operator's change together with its audit entry. */
    Change changeBy(Actor operator, String name, UnaryOperator<SharedState> next) {
        return transactions.write(() -> {
            Phase before = read(name).state().phase();
            Change change = change(name, row -> Optional.of(next.apply(row.state())));
            audit.record(
                    operator,
                    AuditLog.Change.of(
                            AuditEntry.SubjectType.CIRCUIT,
                            name,
                            Map.of("state", before),
                            Map.of("state", change.row().state().phase())));
            return change;
        });
    }

    private boolean compareAndSet(String name, long version, SharedState next) {
        int written = jdbc.sql("""
                        insert into circuits (name, version, phase, since_ms, until_ms, failures)
                        values (?, ?, ?, ?, ?, ?)
                        on conflict (name) do update
                        set version = excluded.version, phase = excluded.phase, since_ms = excluded.since_ms,
                            until_ms = excluded.until_ms, failures = excluded.failures
                        where circuits.version = excluded.version - 1""")
                .params(name, version + 1, EnumNames.of(next.phase()))
                .params(next.sinceMillis(), next.untilMillis(), next.failures())
                .update();
        return written == 1;
    }

    /** Publishes the start and the end of an outage, but not the failed trials in between. */
    private void publishChange(String name, SharedState before, SharedState after) {
        if (before.is(Phase.CLOSED) && !after.is(Phase.CLOSED)) {
            eventPublisher.publish(
                    Topic.CIRCUIT_OPENED,
                    Map.of("circuit", name, "forced", after.is(Phase.FORCED), "failure_count", after.failures()));
        } else if (!before.is(Phase.CLOSED) && after.is(Phase.CLOSED)) {
            eventPublisher.publish(Topic.CIRCUIT_CLOSED, Map.of("circuit", name));
        }
    }
}
