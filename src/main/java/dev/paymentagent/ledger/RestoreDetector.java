package dev.paymentagent.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.util.Objects.requireNonNull;

import dev.paymentagent.database.Database;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.SettingException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;

/**
 * Begins the {@link RestoreHold} when the database is not the one that last ran here. This needs no provider, so it also finds a
 * backup that has lost only a cancellation or a revoked key.
 *
 * <p>On PostgreSQL it compares the internal numbers of the cluster, the database and a table, which a dump does not keep. On
 * SQLite, a file beside the database holds the number of its last commit, and a backup has a lower one.
 */
@Component
class RestoreDetector implements InitializingBean, DisposableBean, TransactionExecutionListener {

    private static final Logger log = LoggerFactory.getLogger(RestoreDetector.class);

    private final JdbcClient jdbc;
    private final Transactions transactions;
    private final ConfigurableTransactionManager manager;
    private final Database database;
    private final RestoreHold hold;
    private final RestoreSettings settings;
    private final Clock clock;
    private final boolean simulated;

    private @Nullable RandomAccessFile file;
    /** Only the thread that holds the write lock uses this. */
    private long revision;

    RestoreDetector(
            JdbcClient jdbc,
            Transactions transactions,
            PlatformTransactionManager manager,
            Database database,
            RestoreHold hold,
            RestoreSettings settings,
            Clock clock,
            PaymentProvider provider) {
        this.jdbc = jdbc;
        this.transactions = transactions;
        this.manager = (ConfigurableTransactionManager) manager;
        this.database = database;
        this.hold = hold;
        this.settings = settings;
        this.clock = clock;
        this.simulated = provider.simulated();
    }

    @Override
    public void afterPropertiesSet() throws IOException {
        hold.noteStart(clock.instant());
        if (settings.restored()) {
            hold.begin(clock.instant());
        }
        if (database.sqlite()) {
            compareWithFile();
        } else {
            compareWithCluster();
        }
        if (hold.since().isPresent()) {
            log.warn("{} Follow the steps for a restore in docs/on-call.md.", RestoreHold.REASON);
        }
    }

    @Override
    public void beforeCommit(TransactionExecution transaction) {
        if (!transaction.isNested()) {
            jdbc.sql("update installation set revision = ?").param(++revision).update();
        }
    }

    /** The file is written after the commit, so a crash can leave it behind the database, but never ahead. */
    @Override
    public void afterCommit(TransactionExecution transaction, @Nullable Throwable failure) {
        if (failure == null && !transaction.isNested()) {
            try {
                writeRevision(revision);
            } catch (IOException unwritten) {
                log.warn("{} could not be written, so a restore may not be recognised", locationFile());
            }
        }
    }

    @Override
    public void destroy() throws IOException {
        if (file != null) {
            try {
                // An empty commit still raises the revision, so even the latest backup is recognised after a stop.
                transactions.run(() -> {});
            } finally {
                manager.getTransactionExecutionListeners().remove(this);
                file.close();
            }
        }
    }

    private void compareWithCluster() {
        String table = jdbc.sql("select 'installation'::regclass::oid::text")
                .query(String.class)
                .single();
        // A host may withhold the cluster's number.
        boolean mayAsk = jdbc.sql("select has_function_privilege('pg_control_system()', 'execute')")
                .query(Boolean.class)
                .single();
        String cluster = mayAsk ? "(select system_identifier from pg_control_system())" : "0";
        String here =
                jdbc.sql("select " + cluster + " || ' ' || oid from pg_database where datname = current_database()")
                                .query(String.class)
                                .single()
                        + " " + table;
        // Release 0.2.0 stored the table's number alone.
        if (storedLocation()
                .filter(last -> !last.equals(here) && !last.equals(table))
                .isPresent()) {
            hold.begin(clock.instant());
        }
        store(here);
    }

    /** The file's first line is the revision, and its last line names the place. */
    private void compareWithFile() throws IOException {
        List<String> lines = Files.exists(locationFile())
                ? Files.readAllLines(locationFile(), StandardCharsets.ISO_8859_1)
                : List.of();
        long lastSeen = lines.stream()
                .limit(1)
                .filter(line -> line.matches("0\\d{18}"))
                .mapToLong(Long::parseLong)
                .sum();
        revision =
                jdbc.sql("select revision from installation").query(Long.class).single();
        Optional<String> place = storedLocation();
        // The file was written for another database: one that has been deleted, or replaced by a backup of release
        // 0.1.0.
        boolean replaced = place.isEmpty() && !lines.isEmpty() && !simulated;
        SettingException.require(
                !replaced
                        || jdbc.sql("select exists (select 1 from payments)")
                                .query(Boolean.class)
                                .single(),
                database.file().toAbsolutePath().normalize()
                        + " is empty, but this folder has held a ledger. Restore a backup. If you have none, see docs/on-call.md.");
        boolean unmoved = place.filter(lines::contains).isPresent() && revision >= lastSeen;
        if (replaced || (place.isPresent() && !unmoved)) {
            hold.begin(clock.instant());
        }
        // A restored database gets a new name, so that no backup from before the restore can pass for it.
        String here = unmoved ? place.get() : UUID.randomUUID().toString();
        Path draft = Files.writeString(
                Path.of(locationFile() + ".new"),
                String.format(Locale.ROOT, "%019d\n%s\n", revision, here),
                CREATE,
                TRUNCATE_EXISTING,
                SYNC);
        Files.move(draft, locationFile(), StandardCopyOption.ATOMIC_MOVE);
        file = new RandomAccessFile(locationFile().toFile(), "rw");
        manager.addListener(this);
        store(here);
    }

    private void writeRevision(long committed) throws IOException {
        requireNonNull(file).seek(0);
        file.write(String.format(Locale.ROOT, "%019d", committed).getBytes(UTF_8));
    }

    private Path locationFile() {
        return Path.of(database.file() + ".location");
    }

    private Optional<String> storedLocation() {
        return jdbc.sql("select location from installation where location is not null")
                .query(String.class)
                .optional();
    }

    private void store(String location) {
        transactions.run(() ->
                jdbc.sql("update installation set location = ?").param(location).update());
    }
}
