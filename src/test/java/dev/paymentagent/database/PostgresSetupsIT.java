package dev.paymentagent.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.paymentagent.testing.PgBouncer;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestDatabases;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.TransactionException;

/** PostgreSQL as other people run it: behind a pooler, or with a stricter default isolation. */
class PostgresSetupsIT {

    @ParameterizedTest
    @ValueSource(strings = {"repeatable read", "serializable"})
    void aStricterDefaultIsolationChangesNothing(String level) throws IOException {
        assertRacingPaymentsKeepTheLimit(withDefaultIsolation(level));
    }

    @Test
    void pgBouncerInTransactionModeChangesNothing() throws IOException {
        try (PgBouncer pooler = new PgBouncer(withDefaultIsolation("repeatable read"))) {
            assertRacingPaymentsKeepTheLimit(pooler.url());
        }
    }

    @Test
    void statementsArePreparedOnTheServerOnlyWithNoPooler() throws Exception {
        String direct = TestDatabases.newPostgresUrl();
        try (PgBouncer pooler = new PgBouncer(direct)) {
            assertThat(prepareThreshold(direct)).isPositive();
            assertThat(prepareThreshold(pooler.url())).isZero();
        }
    }

    @Test
    void aDatabaseWhoseTablesWereMadeAgainCountsAsRestored() throws IOException {
        try (TestService service = new TestService("spring.datasource.url=" + TestDatabases.newPostgresUrl())) {
            service.restart();
            assertThat(service.client().get("/restore").at("held")).isEqualTo("false");
            service.bean(JdbcClient.class)
                    .sql(
                            "create table copy (like installation including all); insert into copy select * from installation; drop table installation; alter table copy rename to installation")
                    .update();

            service.restart();

            assertThat(service.client().get("/restore").at("held")).isEqualTo("true");
        }
    }

    private static int prepareThreshold(String url) throws SQLException {
        try (HikariDataSource pool = ProductionPool.open(new Database(url));
                Connection connection = pool.getConnection()) {
            return connection.unwrap(PGConnection.class).getPrepareThreshold();
        }
    }

    @Test
    void aFrozenReplicaLosesItsLocksEvenBehindAPooler() throws Exception {
        try (PgBouncer pooler = new PgBouncer(TestDatabases.newPostgresUrl());
                TestDatabases.Store frozen = TestDatabases.open(pooler.url());
                TestService living = new TestService("spring.datasource.url=" + pooler.url())) {
            living.client().pay("1");
            CountDownLatch holding = new CountDownLatch(1);
            CountDownLatch thawed = new CountDownLatch(1);
            CompletableFuture<Void> stuck = CompletableFuture.runAsync(
                    () -> frozen.transactions().run(() -> {
                        frozen.jdbc()
                                .sql("update budget_usage set amount_minor = amount_minor + 700")
                                .update();
                        holding.countDown();
                        Race.await(thawed);
                    }),
                    work -> new Thread(work).start());
            Race.await(holding);

            Response reply = living.client().pay("1");
            thawed.countDown();

            assertThat(reply.summary()).isEqualTo("201 succeeded yes");
            assertThatThrownBy(stuck::join).hasCauseInstanceOf(TransactionException.class);
            assertThat(frozen.jdbc()
                            .sql("select amount_minor from budget_usage")
                            .query(Long.class)
                            .single())
                    .isEqualTo(200);
        }
    }

    @Test
    void aMigrationMayTakeLongerThanARequest(@TempDir Path extra) throws IOException {
        Files.writeString(
                extra.resolve("R__slow.sql"),
                "select pg_sleep(" + (PostgresTransactionManager.LOCK_WAIT_SECONDS + 3) + ");");

        try (TestService service = new TestService(
                "spring.datasource.url=" + TestDatabases.newPostgresUrl(),
                "spring.flyway.locations=classpath:db/migration,filesystem:" + extra)) {
            assertThat(service.client().pay("1").status()).isEqualTo(201);
        }
    }

    private static String withDefaultIsolation(String level) {
        String url = TestDatabases.newPostgresUrl();
        JdbcClient jdbc = JdbcClient.create(new DriverManagerDataSource(url));
        String name = jdbc.sql("select current_database()").query(String.class).single();
        jdbc.sql("alter database " + name + " set default_transaction_isolation = '" + level + "'")
                .update();
        return url;
    }

    private static void assertRacingPaymentsKeepTheLimit(String url) throws IOException {
        try (TestService service = new TestService("spring.datasource.url=" + url, "payments.limits.USD.per-day=50")) {
            List<String> replies = Race.of(
                            20,
                            racer -> IntStream.range(0, 3)
                                    .mapToObj(turn -> service.client()
                                            .key(racer + "-" + turn)
                                            .pay("1")
                                            .summary())
                                    .toList())
                    .stream()
                    .flatMap(List::stream)
                    .toList();

            assertThat(replies).containsOnly("201 succeeded yes", "403 policy_denied no");
            assertThat(Collections.frequency(replies, "201 succeeded yes")).isEqualTo(50);
            assertThat(service.sandbox().status().charges()).isEqualTo(50);
        }
    }
}
