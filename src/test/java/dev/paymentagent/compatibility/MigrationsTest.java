package dev.paymentagent.compatibility;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.testing.TestDatabases;
import java.time.Instant;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The migrations that change rows, on rows as release 0.1.0 left them. */
class MigrationsTest {

    @ParameterizedTest
    @CsvSource({"stripe, failed rejected", "sandbox, ''"})
    void intentsThatWereLeftOpenFallDueToBeCancelled(String provider, String due) {
        var database = new DriverManagerDataSource(newDatabaseUrl());
        Flyway.configure().dataSource(database).target("5").load().migrate();
        JdbcClient jdbc = JdbcClient.create(database);
        jdbc.sql("insert into installation values (1, ?, 'test')")
                .param(provider)
                .update();
        insert(jdbc, "paid", "succeeded", "pi_1", null);
        insert(jdbc, "declined", "declined", "pi_2", "insufficient_funds");
        insert(jdbc, "rejected", "declined", "pi_3", "invalid_request");
        insert(jdbc, "failed", "failed", "pi_4", "rate_limited");
        insert(jdbc, "unsent", "failed", null, "circuit_open");

        Flyway.configure().dataSource(database).load().migrate();

        assertThat(new PaymentRepository(jdbc)
                        .dueForCheck(Instant.ofEpochMilli(1), 10).stream()
                                .map(Payment::id)
                                .sorted()
                                .collect(joining(" ")))
                .isEqualTo(due);
    }

    @Test
    void aDaysSpendingStillCountsAndAnOldFlagGetsItsReason() {
        var database = new DriverManagerDataSource(newDatabaseUrl());
        Flyway.configure().dataSource(database).target("5").load().migrate();
        JdbcClient jdbc = JdbcClient.create(database);
        insert(jdbc, "paid", "succeeded", "pi_1", null);
        insert(jdbc, "unknown", "pending", "pi_2", null);
        insert(jdbc, "declined", "declined", "pi_3", "insufficient_funds");
        insert(jdbc, "next day", "succeeded", "pi_4", null);
        jdbc.sql("update payments set flagged = 1 where id in ('paid', 'unknown')")
                .update();
        jdbc.sql("update payments set created_at = 86400000 where id = 'next day'")
                .update();
        jdbc.sql("update payments set counted_on = case created_at when 1 then '1970-01-01' else '1970-01-02' end")
                .update();

        Flyway.configure().dataSource(database).load().migrate();

        assertThat(jdbc.sql("select holder || ' ' || period_start || ' ' || amount_minor from budget_usage")
                        .query(String.class)
                        .list())
                .containsExactlyInAnyOrder("shop 0 200", "shop 86400000 100");
        assertThat(jdbc.sql("select id || ' ' || flag_reason from payments where flag_reason is not null")
                        .query(String.class)
                        .list())
                .containsExactlyInAnyOrder("paid changed", "unknown no_answer");
    }

    String newDatabaseUrl() {
        return TestDatabases.newSqliteUrl();
    }

    private static void insert(JdbcClient jdbc, String id, String status, String providerId, String code) {
        jdbc.sql("""
                insert into payments (id, run_id, caller, kind, status, amount_minor, currency, customer, payment_method,
                    decided_by, created_at, provider_id, code)
                values (?, ?, 'shop', 'charge', ?, 100, 'USD', 'cus_1', 'pm_1', 'request', 1, ?, ?)""").params(id, id, status, providerId, code).update();
    }
}
