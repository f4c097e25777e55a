package dev.paymentagent.cli.check;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import dev.paymentagent.ledger.InstallationRepository;
import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.support.Finding;
import dev.paymentagent.support.database.Database;
import dev.paymentagent.support.database.DatabaseConfiguration;
import dev.paymentagent.support.database.DatabaseSettings;
import dev.paymentagent.support.database.Transactions;
import java.nio.file.Files;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationInfoService;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;

/** Opens the user's database as the service would, and changes nothing in it. */
final class DatabaseCheck {

    private static final String SUBJECT = "database";

    /** @param payees the directory, if the database has one */
    record Report(Finding finding, List<Payee> payees) {
        Report(Finding finding) {
            this(finding, List.of());
        }
    }

    private final Database database;
    private final HikariDataSource pool;

    /** Reads the settings now, before the scratch ledger hides them. It connects later. */
    DatabaseCheck(Environment settings) {
        this.database = Binder.get(settings)
                .bindOrCreate("payments", DatabaseSettings.class)
                .database(settings);
        this.pool = DatabaseConfiguration.poolFor(database, settings);
        Binder.get(settings).bind("spring.datasource.hikari", Bindable.ofInstance(pool));
        pool.setMinimumIdle(0);
    }

    Report run(PaymentProvider provider) {
        try (pool) {
            if (database.sqlite() && !database.canBeWritten()) {
                return new Report(Finding.fail(SUBJECT, database.notWritable()));
            }
            return database.sqlite() && !Files.exists(database.file())
                    ? new Report(
                            Finding.ok(SUBJECT, database.file().normalize() + " will be created at the first start."))
                    : open(provider);
        } catch (SettingException otherProvider) {
            return new Report(Finding.fail(SUBJECT, requireNonNull(otherProvider.getMessage())));
        } catch (RuntimeException failure) {
            String cause = String.valueOf(
                            NestedExceptionUtils.getMostSpecificCause(failure).getMessage())
                    .lines()
                    .findFirst()
                    .orElse("");
            String settings =
                    database.sqlite() ? "payments.data-dir" : "spring.datasource.url, .username and .password";
            return new Report(Finding.fail(SUBJECT, "It could not be opened (" + cause + "). Check " + settings + "."));
        }
    }

    private Report open(PaymentProvider provider) {
        JdbcClient jdbc = JdbcClient.create(pool);
        if (!database.sqlite()
                && jdbc.sql("show transaction_read_only")
                        .query(String.class)
                        .single()
                        .equals("on")) {
            return new Report(
                    Finding.fail(SUBJECT, "It is read-only. Point spring.datasource.url at the primary server."));
        }
        Flyway flyway = Flyway.configure()
                .dataSource(pool)
                .ignoreMigrationPatterns("*:pending", "*:future")
                .load();
        MigrationInfoService migrations = flyway.info();
        if (migrations.applied().length == 0 && hasTables(jdbc)) {
            return new Report(Finding.fail(
                    SUBJECT,
                    "It holds tables that are not this service's. Give the service a database or schema of its own."));
        }
        if (migrations.applied().length == 0) {
            return new Report(
                    database.sqlite() || mayCreateTables(jdbc)
                            ? Finding.ok(SUBJECT, "It is empty. Its tables will be created at the first start.")
                            : Finding.fail(
                                    SUBJECT,
                                    "It is empty, and this user may not create tables. Grant it CREATE on the schema."));
        }
        if (!flyway.validateWithResult().validationSuccessful) {
            return new Report(Finding.fail(
                    SUBJECT,
                    "Its migrations are not those of this service. Use another database, or restore a backup."));
        }
        if (!database.sqlite()
                && !jdbc.sql("select has_table_privilege('payments', 'insert')")
                        .query(Boolean.class)
                        .single()) {
            return new Report(
                    Finding.fail(SUBJECT, "This user may not write to it. Use the user that owns its tables."));
        }
        new InstallationRepository(jdbc).verify(provider.name(), provider.mode());
        String upgrade = migrations.pending().length == 0 ? "" : " It will be migrated at the next start.";
        Transactions unused = new Transactions(new JdbcTransactionManager(pool), false);
        return new Report(
                Finding.ok(SUBJECT, "It opens, and belongs to this provider." + upgrade),
                new PayeeRepository(jdbc, unused).all());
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

    private static boolean mayCreateTables(JdbcClient jdbc) {
        return jdbc.sql("select coalesce(has_schema_privilege(current_schema(), 'create'), false)")
                .query(Boolean.class)
                .single();
    }
}
