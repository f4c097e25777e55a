package dev.paymentagent.cli;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRepository;
import dev.paymentagent.database.Database;
import dev.paymentagent.database.DatabaseConfiguration;
import dev.paymentagent.database.DatabaseSettings;
import dev.paymentagent.database.Migrations;
import dev.paymentagent.database.SqliteIntegrity;
import dev.paymentagent.ledger.InstallationRepository;
import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.remote.Finding;
import java.nio.file.Files;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationInfoService;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.jdbc.autoconfigure.DataSourceProperties;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Opens the user's database as the service would, and changes nothing in it. */
final class DatabaseCheck {

    private static final String SUBJECT = "database";

    /** The payees, and the callers that were made through the API. Both are empty if the database must be migrated first. */
    record Report(Finding finding, List<Payee> payees, List<Caller> callers) {}

    private final Database database;
    private final HikariDataSource pool;

    private DatabaseCheck(Database database, HikariDataSource pool) {
        this.database = database;
        this.pool = pool;
    }

    /** Reads the settings, which must happen before the scratch database hides them. It does not connect. */
    static DatabaseCheck configuredBy(Binder settings) {
        DataSourceProperties source = settings.bindOrCreate("spring.datasource", DataSourceProperties.class);
        Database database =
                settings.bindOrCreate("payments", DatabaseSettings.class).database(source);
        HikariDataSource pool = DatabaseConfiguration.poolFor(database, source);
        settings.bind("spring.datasource.hikari", Bindable.ofInstance(pool));
        pool.setMinimumIdle(0);
        return new DatabaseCheck(database, pool);
    }

    Report run(PaymentProvider provider) {
        try (pool) {
            if (database.sqlite() && !database.canBeWritten()) {
                return fail(database.notWritable());
            }
            if (database.sqlite() && !Files.exists(database.file())) {
                return ok(database.file().normalize() + " will be created at the first start.");
            }
            SqliteIntegrity.require(database, pool);
            return open(JdbcClient.create(pool), provider);
        } catch (SettingException unusable) {
            return fail(requireNonNull(unusable.getMessage()));
        } catch (RuntimeException failure) {
            String message = String.valueOf(
                    NestedExceptionUtils.getMostSpecificCause(failure).getMessage());
            String settings =
                    database.sqlite() ? "payments.data-dir" : "spring.datasource.url, .username and .password";
            return fail(
                    "It could not be opened (" + message.lines().findFirst().orElse("") + "). Check " + settings + ".");
        }
    }

    private Report open(JdbcClient jdbc, PaymentProvider provider) {
        if (!holdsOnPostgres(jdbc, "current_setting('transaction_read_only') = 'off'")) {
            return fail("It is read-only. Point spring.datasource.url at the primary server.");
        }
        Flyway flyway = Flyway.configure()
                .dataSource(pool)
                .ignoreMigrationPatterns("*:pending", "*:future")
                .load();
        MigrationInfoService migrations = flyway.info();
        if (migrations.applied().length == 0) {
            return checkNew(jdbc);
        }
        Migrations.requireNoneFromLaterRelease(migrations);
        if (!flyway.validateWithResult().validationSuccessful) {
            return fail("Its migrations are not those of this service. Use another database, or restore a backup.");
        }
        if (!holdsOnPostgres(jdbc, "has_table_privilege('payments', 'insert')")) {
            return fail("This user may not write to it. Use the user that owns its tables.");
        }
        new InstallationRepository(jdbc).verify(provider.name(), provider.mode());
        if (migrations.pending().length > 0) {
            return new Report(
                    Finding.ok(
                            SUBJECT,
                            "It opens, and belongs to this provider. It will be migrated at the next start. Run check again then, for its payees and callers."),
                    List.of(),
                    List.of());
        }
        return new Report(
                Finding.ok(SUBJECT, "It opens, and belongs to this provider."),
                new PayeeRepository(jdbc).all(),
                CallerRepository.callersIn(jdbc));
    }

    private Report checkNew(JdbcClient jdbc) {
        if (hasTables(jdbc)) {
            return fail(
                    "It holds tables that are not this service's. Give the service a database or schema of its own.");
        }
        return holdsOnPostgres(jdbc, "coalesce(has_schema_privilege(current_schema(), 'create'), false)")
                ? ok("It is empty. Its tables will be created at the first start.")
                : fail("It is empty, and this user may not create tables. Grant it CREATE on the schema.");
    }

    private boolean hasTables(JdbcClient jdbc) {
        String tables = database.sqlite()
                ? "sqlite_master where type = 'table' and name"
                : "pg_tables where schemaname = current_schema() and tablename";
        return jdbc.sql("select count(*) from " + tables + " <> 'flyway_schema_history'")
                        .query(Long.class)
                        .single()
                > 0;
    }

    /** Always true on SQLite. */
    private boolean holdsOnPostgres(JdbcClient jdbc, String condition) {
        return database.sqlite()
                || jdbc.sql("select " + condition).query(Boolean.class).single();
    }

    private static Report ok(String text) {
        return new Report(Finding.ok(SUBJECT, text), List.of(), List.of());
    }

    private static Report fail(String text) {
        return new Report(Finding.fail(SUBJECT, text), List.of(), List.of());
    }
}
