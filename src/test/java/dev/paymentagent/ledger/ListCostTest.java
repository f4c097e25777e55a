package dev.paymentagent.ledger;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.PaymentLookups;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.Powers;
import dev.paymentagent.database.Database;
import dev.paymentagent.database.Locks;
import dev.paymentagent.database.PostgresTransactionManager;
import dev.paymentagent.decision.Lookups;
import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.testing.Samples;
import dev.paymentagent.testing.TestDatabases;
import dev.paymentagent.testing.TestDatabases.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConnection;

/** A page must cost the same however long the history is. Cost is counted in rows or steps, never in time. */
class ListCostTest {

    private static final int HISTORY = 20_000;
    private static final int PAGE = 20;

    /** docs/performance.md says that these filters may read the whole history. */
    private static final String WITHOUT_INDEX = "(settled_from|settled_to|amount)=.*";

    private static final List<String> CALLERS = Arrays.asList(null, "busy", "quiet");

    Kind database() {
        return Kind.SQLITE;
    }

    @Test
    void noFilterReadsTheWholeHistory() throws SQLException {
        try (TestDatabases.Store store = TestDatabases.create(database());
                Connection connection = store.dataSource().getConnection()) {
            JdbcClient jdbc = JdbcClient.create(new SingleConnectionDataSource(connection, true));
            fill(jdbc);
            LongSupplier work = database() == Kind.SQLITE ? countSteps(connection) : countRows(connection, jdbc);
            Map<Object, Runnable> lists = new LinkedHashMap<>();
            addPaymentLists(new PaymentRepository(jdbc), finder(jdbc), new PayeeRepository(jdbc), lists);
            addRunLists(new RunRepository(jdbc, new Ids(Clock.systemUTC(), new Random())), lists);
            PayeeRepository payees = new PayeeRepository(jdbc);
            PaymentRepository payments = new PaymentRepository(jdbc);
            lists.put(
                    "a customer's charges",
                    () -> payments.paidCharges(List.of("busy"), List.of("cus_none", "guest_1"), null, PAGE));
            lists.put("an order's charges", () -> payments.paidCharges(List.of("busy"), null, "4821", PAGE));
            lists.put("a token's total", () -> payments.minorUnitsOf("tok_1"));
            lists.put("no payee named", () -> payees.mentionedIn("Process payment of $50"));
            lists.put(
                    "one payee named",
                    () -> assertThat(payees.mentionedIn("Pay supplier 100007 $50"))
                            .hasSize(1));
            lists.put(
                    "a seller's identifier",
                    () -> assertThat(payees.identifiedIn("VAT no. DE 100-007, due today"))
                            .hasSize(1));
            lists.put(
                    "a payee's names",
                    () -> jdbc.sql("delete from payee_names where payee_id = 'none'")
                            .update());
            lists.put(
                    "a scan",
                    () -> jdbc.sql("select id from payments where code = 'x'")
                            .query()
                            .listOfRows());

            assertThat(lists.keySet())
                    .filteredOn(name -> {
                        long before = work.getAsLong();
                        lists.get(name).run();
                        return work.getAsLong() - before > HISTORY / 4;
                    })
                    .containsExactly("a scan");
        }
    }

    /** PostgreSQL keeps a plan that it made while the table was small, and the table then grows under it. */
    @ParameterizedTest
    @ValueSource(ints = {0, 30, 300, 3_000, 10_000})
    void findingASimilarPaymentDoesNotReadEveryEqualOne(int rowsWhenPlanned) throws SQLException {
        try (TestDatabases.Store store = TestDatabases.create(database());
                Connection connection = store.dataSource().getConnection()) {
            JdbcClient jdbc = JdbcClient.create(new SingleConnectionDataSource(connection, true));
            PaymentTerms terms =
                    Samples.payment("busy", PaymentStatus.SUCCEEDED).terms();
            DuplicateFinder duplicates = new DuplicateFinder(jdbc, new Locks(jdbc, store.database()));
            addEqualPayments(jdbc, terms, 100_000, rowsWhenPlanned);
            LongSupplier work = database() == Kind.SQLITE ? countSteps(connection) : countRows(connection, jdbc);

            for (int use = 0; use < 10; use++) {
                beginAsInProduction(connection);
                duplicates.similarTo(terms, Instant.EPOCH, Duration.ofDays(1), Instant.EPOCH, false);
            }
            addEqualPayments(jdbc, terms, 200_000, 5_000);

            beginAsInProduction(connection);
            long before = work.getAsLong();
            assertThat(duplicates.similarTo(terms, Instant.EPOCH, Duration.ofDays(1), Instant.EPOCH, false))
                    .contains(new DuplicateFinder.Match(new Payment.Similar("pay_204999", "busy"), false));
            assertThat(work.getAsLong() - before).isLessThan(1_000);
        }
    }

    /** If the transaction may reuse plans, it is made to. */
    private void beginAsInProduction(Connection connection) throws SQLException {
        if (database() == Kind.POSTGRES) {
            try (var statement = connection.createStatement()) {
                statement.execute(PostgresTransactionManager.SETTINGS);
                statement.execute(
                        "select set_config('plan_cache_mode', replace(current_setting('plan_cache_mode'), 'auto', 'force_generic_plan'), true)");
            }
        }
    }

    private static void addEqualPayments(JdbcClient jdbc, PaymentTerms terms, int first, int count) {
        jdbc.sql("""
                with recursive numbers (n) as (select :first union all select n + 1 from numbers where n < :end)
                insert into payments (id, run_id, caller, kind, status, amount_minor, currency, customer, payment_method,
                                      similarity_key, decided_by, created_at, counted_at)
                select 'pay_' || n, 'run_' || n, 'busy', 'charge', 'succeeded', 500, 'USD', 'cus', 'pm', :key, 'request', n, n
                from numbers where n < :end""")
                .param("first", first)
                .param("end", first + count)
                .param("key", DuplicateFinder.similarityKey(terms))
                .update();
    }

    /** Every filter has a value that matches many payments, one that matches few, or one that matches none. */
    @Test
    void aFilteredPageCostsTheSameWithTenTimesTheRows() throws SQLException {
        Map<String, Long> few = costOfEachFilter(4_000);
        Map<String, Long> many = costOfEachFilter(40_000);

        assertThat(few.keySet())
                .filteredOn(query -> !query.matches(WITHOUT_INDEX))
                .filteredOn(query -> many.get(query) > 2 * few.get(query) + 500)
                .containsExactly("a scan");
    }

    private Map<String, Long> costOfEachFilter(int rows) throws SQLException {
        try (TestDatabases.Store store = TestDatabases.create(database());
                Connection connection = store.dataSource().getConnection()) {
            JdbcClient jdbc = JdbcClient.create(new SingleConnectionDataSource(connection, true));
            PaymentHistoryFixture.fill(connection, rows);
            if (database() == Kind.POSTGRES) {
                jdbc.sql("vacuum payments").update();
            }
            LongSupplier work = database() == Kind.SQLITE ? countSteps(connection) : countRows(connection, jdbc);
            Map<String, Runnable> pages = new LinkedHashMap<>();
            for (String query : PaymentHistoryFixture.QUERIES) {
                pages.put(query, () -> finder(jdbc).list(Samples.filter(query), null, null, PAGE));
                pages.put(
                        query + " as a client",
                        () -> finder(jdbc).list(Samples.filter(query), List.of("busy"), null, PAGE));
            }
            pages.put(
                    "a scan",
                    () -> jdbc.sql("select id from payments where code = 'x'")
                            .query()
                            .listOfRows());
            Map<String, Long> costs = new LinkedHashMap<>();
            pages.forEach((query, page) -> {
                long before = work.getAsLong();
                page.run();
                costs.put(query, work.getAsLong() - before);
            });
            return costs;
        }
    }

    private PaymentFinder finder(JdbcClient jdbc) {
        return new PaymentFinder(
                jdbc,
                new PaymentRepository(jdbc),
                new Database(database() == Kind.SQLITE ? "jdbc:sqlite:" : "jdbc:postgresql:"));
    }

    private static void addPaymentLists(
            PaymentRepository payments, PaymentFinder finder, PayeeRepository payees, Map<Object, Runnable> lists) {
        lists.put("held", () -> payments.heldPast(Instant.EPOCH, PAGE));
        lists.put("due", () -> payments.dueForCheck(Instant.EPOCH, PAGE));
        lists.put("held by one caller", () -> payments.countHeld("busy"));
        lists.put("a payer's declines", () -> payments.countDeclined("busy", new Payer("cus", "pm"), Instant.EPOCH));
        lists.put("oldest pending", payments::unsettled);
        lists.put("scheduled", () -> payments.nextScheduled(Instant.EPOCH, ""));
        lists.put("scheduled too long", () -> payments.scheduledPast(Instant.EPOCH, Instant.EPOCH, PAGE));
        lists.put("by provider id", () -> payments.withProviderId("pi_1"));
        for (PaymentStatus status :
                Arrays.asList(null, PaymentStatus.SUCCEEDED, PaymentStatus.DECLINED, PaymentStatus.PENDING)) {
            for (String reference : Arrays.asList(null, "invoice")) {
                for (String caller : CALLERS) {
                    for (Boolean flagged : Arrays.asList(null, true, false)) {
                        for (String before : Arrays.asList(null, "pay_115000")) {
                            var filter = Samples.filter(Stream.of(
                                            "status=" + status,
                                            "reference=" + reference,
                                            "flagged=" + flagged,
                                            "caller=" + caller)
                                    .filter(pair -> !pair.endsWith("=null"))
                                    .collect(joining("&")));
                            lists.put(filter + " " + before, () -> finder.list(filter, null, before, PAGE));
                        }
                    }
                }
                for (String payee : Arrays.asList(null, "dana", "lee", "nobody")) {
                    var lookup = new Lookups.Payments(null, payee, reference, status, null, PAGE);
                    lists.put(
                            lookup,
                            () -> new PaymentLookups(payments, null, null, payees, Clock.systemUTC())
                                    .matching(
                                            new Caller(
                                                    "busy",
                                                    Caller.Source.API,
                                                    Set.of(),
                                                    List.of(),
                                                    null,
                                                    Powers.UNRESTRICTED,
                                                    null,
                                                    null),
                                            null,
                                            lookup));
                }
            }
        }
    }

    private static void addRunLists(RunRepository runs, Map<Object, Runnable> lists) {
        lists.put("paused", () -> runs.pausedPast(Instant.EPOCH, PAGE));
        lists.put("old text", () -> runs.withTextBefore(Instant.EPOCH, PAGE));
        for (String caller : CALLERS) {
            for (String before : Arrays.asList(null, "run_115000")) {
                for (String outcome : Arrays.asList(null, "succeeded", "declined", "paused")) {
                    var filter = new RunRepository.Filter(caller, null, outcome, null, null, before, null);
                    lists.put(filter, () -> runs.list(filter, PAGE));
                }
                for (String breaker : Arrays.asList(null, "paymentService")) {
                    for (Instant from :
                            List.of(Instant.EPOCH.plusSeconds(600), Instant.parse("9000-01-01T00:00:00Z"))) {
                        var filter = new RunRepository.Filter(
                                caller, breaker, null, from, from.plusSeconds(60), before, null);
                        lists.put(filter, () -> runs.list(filter, PAGE));
                    }
                }
                for (String breaker : List.of("paymentService", "loop:spin")) {
                    var filter = new RunRepository.Filter(caller, breaker, null, null, null, before, null);
                    lists.put(filter, () -> runs.list(filter, PAGE));
                }
            }
        }
    }

    /** One busy caller. One payment in five was declined, each with a circuit's firing, and Dana got half of them. */
    private static void fill(JdbcClient jdbc) {
        jdbc.sql("""
                with recursive numbers (n) as (select 100000 union all select n + 1 from numbers where n < 100000 + ?)
                insert into payments (id, run_id, caller, kind, status, amount_minor, currency, payee, customer,
                    payment_method, reference_hash, decided_by, created_at)
                select 'pay_' || n, 'run_' || n, 'busy', 'charge',
                    case when n % 5 = 0 then 'declined' else 'succeeded' end, 100, 'USD',
                    case when n % 2 = 0 then 'dana' end, 'cus', 'pm', 'hash_' || n, 'request', n
                from numbers""").param(HISTORY).update();
        jdbc.sql("""
                insert into runs (id, caller, entrance, outcome, goal, cost_usd, tokens, resumes, created_at)
                select run_id, caller, 'rest', status, 'pay', '0', 0, 0, created_at from payments""").update();
        jdbc.sql("""
                insert into run_firings (breaker, run_id, cause, caller, created_at)
                select 'paymentService', id, 'circuit_opened', caller, 0 from runs where outcome = 'declined'""").update();
        jdbc.sql(
                        "insert into payees (id, name, aliases, account) select id, 'Supplier ' || created_at, '[]', 'acct' from payments")
                .update();
        jdbc.sql("insert into payee_names (name_key, payee_id) select lower(name), id from payees")
                .update();
        jdbc.sql("update payees set identifiers = '[\"DE' || substr(id, 5) || '\"]'")
                .update();
        jdbc.sql("insert into payee_identifiers (payee_id, identifier) select id, 'DE' || substr(id, 5) from payees")
                .update();
        jdbc.sql(
                        "insert into payees (id, name, aliases, account) values ('dana', 'Dana', '[]', 'acct'), ('lee', 'Lee', '[]', 'acct')")
                .update();
        jdbc.sql("insert into payee_names (name_key, payee_id) values ('dana', 'dana'), ('lee', 'lee')")
                .update();
    }

    private static LongSupplier countSteps(Connection connection) throws SQLException {
        AtomicLong steps = new AtomicLong();
        ProgressHandler.setHandler(connection.unwrap(SQLiteConnection.class), 10, new ProgressHandler() {
            @Override
            protected int progress() {
                steps.addAndGet(10);
                return 0;
            }
        });
        return steps::get;
    }

    private static LongSupplier countRows(Connection connection, JdbcClient jdbc) throws SQLException {
        jdbc.sql("analyze").update();
        connection.setAutoCommit(false);
        return () -> jdbc.sql("select sum(seq_tup_read + idx_tup_fetch) from pg_stat_xact_user_tables")
                .query(Long.class)
                .single();
    }
}
