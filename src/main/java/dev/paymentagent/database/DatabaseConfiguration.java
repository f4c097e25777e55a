package dev.paymentagent.database;

import com.zaxxer.hikari.HikariDataSource;
import dev.paymentagent.payment.SettingException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.flyway.autoconfigure.FlywayConfigurationCustomizer;
import org.springframework.boot.flyway.autoconfigure.FlywayMigrationStrategy;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.jdbc.autoconfigure.DataSourceProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;

/** Sets up the connection pool and transactions for SQLite or PostgreSQL. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties({DatabaseSettings.class, DataSourceProperties.class})
public class DatabaseConfiguration {

    private static final int WAIT_SECONDS = 3;
    private static final Duration MIGRATION_TIMEOUT = Duration.ofMinutes(30);

    @Bean
    Database database(DatabaseSettings settings, DataSourceProperties source) {
        return settings.database(source);
    }

    @Bean
    AutoCloseable folderLock(Database database) throws IOException {
        if (!database.sqlite()) {
            return () -> {};
        }
        SettingException.require(database.canBeWritten(), database.notWritable());
        return FolderLock.acquire(database.file());
    }

    @Bean
    @DependsOn("folderLock")
    @ConfigurationProperties("spring.datasource.hikari")
    HikariDataSource dataSource(Database database, DataSourceProperties source) {
        return poolFor(database, source);
    }

    /** Returns a pool that connects on first use. */
    public static HikariDataSource poolFor(Database database, DataSourceProperties source) {
        HikariDataSource pool = new HikariDataSource();
        pool.setPoolName("ledger");
        pool.setJdbcUrl(database.url());
        // When the database is down, a request must get its 503 within seconds.
        pool.setConnectionTimeout(WAIT_SECONDS * 1000L);
        pool.setValidationTimeout(1000);
        if (database.sqlite()) {
            pool.setDataSource(
                    new SimpleDriverDataSource(new SqliteDriver(), database.url(), pool.getDataSourceProperties()));
            pool.addDataSourceProperty("journal_mode", "WAL");
            pool.addDataSourceProperty("synchronous", "FULL");
            pool.addDataSourceProperty("busy_timeout", String.valueOf(WAIT_SECONDS * 1000));
            pool.addDataSourceProperty("transaction_mode", "IMMEDIATE");
            // What is erased, or is past its retention, must not stay in the file's free space.
            pool.addDataSourceProperty("secure_delete", "true");
            // Each savepoint's undo log would otherwise spill to a temporary file.
            pool.addDataSourceProperty("temp_store", "MEMORY");
            pool.addDataSourceProperty("jdbc.get_generated_keys", "false");
            pool.setExceptionOverride(new EvictBusyConnection());
        } else {
            pool.setUsername(source.getUsername());
            pool.setPassword(source.getPassword());
            pool.addDataSourceProperty("connectTimeout", String.valueOf(WAIT_SECONDS));
            pool.addDataSourceProperty(
                    "socketTimeout", String.valueOf(PostgresTransactionManager.LOCK_WAIT_SECONDS + 2));
            pool.setDriverClassName(PostgresDriver.class.getName());
            // Row values, which can hold users' text, stay out of error messages.
            pool.addDataSourceProperty("logServerErrorDetail", "false");
        }
        return pool;
    }

    @Bean
    PlatformTransactionManager transactionManager(Database database, DataSource pool) {
        return database.sqlite() ? new JdbcTransactionManager(pool) : new PostgresTransactionManager(pool);
    }

    /** Gives migrations a longer timeout than requests. One may rewrite a large table, or wait for another replica. */
    @Bean
    FlywayConfigurationCustomizer migrationTimeout(Database database, HikariDataSource pool) {
        return flyway -> {
            if (!database.sqlite() && pool.equals(flyway.getDataSource())) {
                flyway.dataSource(new DelegatingDataSource(pool) {
                    @Override
                    public Connection getConnection() throws SQLException {
                        Connection connection = super.getConnection();
                        // The pool restores the usual timeout when the connection is returned.
                        connection.setNetworkTimeout(Runnable::run, (int) MIGRATION_TIMEOUT.toMillis());
                        return connection;
                    }
                });
                flyway.lockRetryCount((int) MIGRATION_TIMEOUT.toSeconds());
            }
        };
    }

    @Bean
    FlywayMigrationStrategy migrateUnlessUnusable(Database database, HikariDataSource pool) {
        return flyway -> {
            SqliteIntegrity.require(database, pool);
            Migrations.requireNoneFromLaterRelease(flyway.info());
            flyway.migrate();
        };
    }

    @Bean
    Transactions transactions(PlatformTransactionManager manager, Database database) {
        return new Transactions(manager, database.sqlite());
    }

    @Bean
    @Nullable
    HealthIndicator dbWritesHealthIndicator(Database database, JdbcClient jdbc, Transactions transactions) {
        return database.sqlite() ? new WriteHealthIndicator(jdbc, transactions) : null;
    }
}
