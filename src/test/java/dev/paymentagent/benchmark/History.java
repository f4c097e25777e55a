package dev.paymentagent.benchmark;

import static java.util.stream.Collectors.joining;

import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestDatabases;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** The service on a SQLite database that already holds many payments, each a copy of every row of a real one, with a duplicate window. */
final class History {

    private static final int FIRST = 10_000_000;
    private static final String PADDING = "0".repeat(18);
    // Real hashes are spread evenly over their indexes, so the copies must be too.
    private static final String SCATTERED = "printf('%08x', n * 2654435761 % 4294967296)";
    private static final String PAYMENT_ID = "'pay_" + PADDING + "' || n";
    private static final String RUN_ID = "'run_" + PADDING + "' || n";

    private static final List<String> LISTS = List.of(
            "/payments",
            "/payments?status=succeeded",
            "/payments?status=declined",
            "/payments?reference=first",
            "/payments?flagged=true",
            "/runs",
            "/runs?outcome=declined");

    private final int size;
    final ServiceUnderTest service;

    History(BenchmarkEnvironment environment, int size) throws SQLException {
        this.size = size;
        String url = TestDatabases.newSqliteUrl();
        service = ServiceUnderTest.withDuplicateWindow(environment, url);
        Response first = service.client().key("first").post("/payments", "{\"amount\":\"50\",\"reference\":\"first\"}");
        Benchmark.require(first.status() == 201, first.body());
        service.process.stop();
        try (var connection = DriverManager.getConnection(url + "?journal_mode=OFF&cache_size=-400000")) {
            JdbcClient jdbc = JdbcClient.create(new SingleConnectionDataSource(connection, true));
            copy(jdbc, "payments", Map.of("id", PAYMENT_ID));
            copy(jdbc, "runs", Map.of("id", RUN_ID));
            copy(jdbc, "sandbox_entries", Map.of("id", "'ch_' || " + PAYMENT_ID));
            Stream.of("idempotency_keys", "held_references", "run_events")
                    .forEach(table -> copy(jdbc, table, Map.of()));
        }
        service.process.relaunch().awaitReady();
    }

    Sample pay(Load load) throws Exception {
        return service.payDifferentAmounts(load);
    }

    Sample fetch(Load load) throws Exception {
        return service.get(
                load,
                1,
                () -> "/payments/pay_" + PADDING
                        + (FIRST + ThreadLocalRandom.current().nextInt(size)));
    }

    /** The time is for all the lists together, so that a slow one cannot hide behind the median. */
    Sample list(Load load) throws Exception {
        AtomicInteger next = new AtomicInteger();
        return service.get(load, LISTS.size(), () -> LISTS.get(next.getAndIncrement() % LISTS.size()));
    }

    private void copy(JdbcClient jdbc, String table, Map<String, String> ids) {
        String values =
                jdbc.sql("select name from pragma_table_info(?)").param(table).query(String.class).list().stream()
                        .map(column -> switch (column) {
                            case "run_id" -> RUN_ID;
                            case "payment_id" -> PAYMENT_ID;
                            case "key_hash", "reference_hash", "similarity_key" ->
                                SCATTERED + " || substr(" + column + ", 9)";
                            default -> ids.getOrDefault(column, column);
                        })
                        .collect(joining(", "));
        jdbc.sql("create temp table real_rows as select * from " + table).update();
        jdbc.sql("""
                with recursive numbers (n) as (select %d union all select n + 1 from numbers limit %d)
                insert into %s select %s from numbers cross join real_rows""".formatted(FIRST, size, table, values)).update();
        jdbc.sql("drop table real_rows").update();
    }
}
