package dev.paymentagent.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.paymentagent.database.Database;
import dev.paymentagent.database.PostgresTransactionManager;
import dev.paymentagent.database.ProductionPool;
import dev.paymentagent.database.Transactions;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.flywaydb.core.Flyway;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.util.FileSystemUtils;

/** Fresh, real databases for tests, with no Spring context. One PostgreSQL server starts on first use. */
public final class TestDatabases {

    public enum Kind {
        SQLITE,
        POSTGRES
    }

    /** A migrated database behind the service's own pool. */
    public record Store(Database database, HikariDataSource dataSource, JdbcClient jdbc, Transactions transactions)
            implements AutoCloseable {

        @Override
        public void close() {
            dataSource.close();
        }
    }

    private static final AtomicInteger NAMES = new AtomicInteger();
    private static EmbeddedPostgres postgres;
    private static EmbeddedPostgres durablePostgres;
    private static Path sqliteFolder;

    private TestDatabases() {}

    public static Store create(Kind kind) {
        return open(kind == Kind.SQLITE ? newSqliteUrl() : newPostgresUrl());
    }

    /** Opens and migrates a database. Opening one URL twice gives two pools, as two replicas have. */
    public static Store open(String url) {
        Database database = new Database(url);
        HikariDataSource pool = ProductionPool.open(database);
        pool.setMinimumIdle(1);
        Flyway.configure().dataSource(pool).load().migrate();
        var transactions = new Transactions(
                database.sqlite() ? new JdbcTransactionManager(pool) : new PostgresTransactionManager(pool),
                database.sqlite());
        return new Store(database, pool, JdbcClient.create(pool), transactions);
    }

    /** An empty database. The URL includes the user. */
    public static synchronized String newPostgresUrl() {
        if (postgres == null) {
            postgres = startPostgres(EmbeddedPostgres.builder());
        }
        return newDatabaseIn(postgres);
    }

    private static String newDatabaseIn(EmbeddedPostgres server) {
        String name = "test_" + NAMES.incrementAndGet();
        JdbcClient.create(server.getPostgresDatabase())
                .sql("CREATE DATABASE " + name)
                .update();
        return server.getJdbcUrl("postgres", name);
    }

    /** The same on a second server, which unlike the first syncs each commit to disk. */
    public static synchronized String newDurablePostgresUrl() {
        if (durablePostgres == null) {
            durablePostgres = startPostgres(EmbeddedPostgres.builder()
                    .setServerConfig("fsync", "on")
                    .setServerConfig("synchronous_commit", "on"));
        }
        String url = newDatabaseIn(durablePostgres);
        JdbcClient jdbc = JdbcClient.create(new DriverManagerDataSource(url));
        assertThat(List.of("fsync", "synchronous_commit"))
                .map(setting -> jdbc.sql("SHOW " + setting).query(String.class).single())
                .containsOnly("on");
        return url;
    }

    /** An empty database, deleted when the JVM ends. */
    public static synchronized String newSqliteUrl() {
        if (sqliteFolder == null) {
            sqliteFolder = temporaryFolder();
        }
        return "jdbc:sqlite:" + sqliteFolder.resolve("test_" + NAMES.incrementAndGet() + ".db");
    }

    private static EmbeddedPostgres startPostgres(EmbeddedPostgres.Builder server) {
        try {
            // It stops itself when the JVM ends.
            return server.setPGStartupWait(Duration.ofSeconds(60)).start();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** A folder that is deleted when the JVM ends. */
    static Path temporaryFolder() {
        try {
            Path folder = Files.createTempDirectory("payment-agent-");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> FileSystemUtils.deleteRecursively(folder.toFile())));
            return folder;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
