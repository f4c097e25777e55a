package dev.paymentagent.circuit;

import dev.paymentagent.circuit.Position.Phase;
import dev.paymentagent.payment.Words;
import dev.paymentagent.run.Announcer;
import dev.paymentagent.run.Announcer.Topic;
import dev.paymentagent.store.Rows;
import dev.paymentagent.store.Transactions;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The rows through which replicas share their circuits. */
final class CircuitRows {

    record Row(long version, Position position) {
        static final Row ABSENT = new Row(0, Position.closed(0));
    }

    /** The row as it now stands, and whether we wrote it. */
    record Change(Row row, boolean ours) {}

    private final JdbcClient jdbc;
    private final Transactions transactions;
    private final Announcer announcer;

    CircuitRows(JdbcClient jdbc, Transactions transactions, Announcer announcer) {
        this.jdbc = jdbc;
        this.transactions = transactions;
        this.announcer = announcer;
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
                        new Position(
                                Rows.constant(row, "phase", Phase.class),
                                row.getLong("since_ms"),
                                row.getLong("until_ms"),
                                row.getInt("failures"))))
                .optional()
                .orElse(Row.ABSENT);
    }

    /** Stores what {@code decide} makes of the row, if anything. It is asked again when another replica writes first. */
    Change change(String name, Function<Row, Optional<Position>> decide) {
        return transactions.write(() -> {
            while (true) {
                Row row = read(name);
                Position next = decide.apply(row).orElse(null);
                if (next == null) {
                    return new Change(row, false);
                }
                if (compareAndSet(name, row.version(), next)) {
                    announce(name, row.position(), next);
                    return new Change(new Row(row.version() + 1, next), true);
                }
            }
        });
    }

    private boolean compareAndSet(String name, long version, Position next) {
        int written = jdbc.sql("""
                        insert into circuits (name, version, phase, since_ms, until_ms, failures)
                        values (?, ?, ?, ?, ?, ?)
                        on conflict (name) do update
                        set version = excluded.version, phase = excluded.phase, since_ms = excluded.since_ms,
                            until_ms = excluded.until_ms, failures = excluded.failures
                        where circuits.version = excluded.version - 1""")
                .params(name, version + 1, Words.of(next.phase()))
                .params(next.sinceMillis(), next.untilMillis(), next.failures())
                .update();
        return written == 1;
    }

    /** An outage is announced when it starts and when it ends, however many trials fail in between. */
    private void announce(String name, Position before, Position after) {
        if (before.is(Phase.CLOSED) && !after.is(Phase.CLOSED)) {
            announcer.announce(
                    Topic.CIRCUIT_OPENED,
                    Map.of("circuit", name, "forced", after.is(Phase.FORCED), "failure_count", after.failures()));
        } else if (!before.is(Phase.CLOSED) && after.is(Phase.CLOSED)) {
            announcer.announce(Topic.CIRCUIT_CLOSED, Map.of("circuit", name));
        }
    }
}
