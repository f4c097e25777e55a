package dev.paymentagent.ledger;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import dev.paymentagent.support.database.Database;
import dev.paymentagent.support.database.Transactions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.context.annotation.DependsOn;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Begins the {@link RestoreHold} when the database is not where it last ran. On PostgreSQL, the place is the internal number
 * of a table, which a dump does not keep. On SQLite it is a token in a file beside the database, which changes at each
 * start and stop.
 */
@Component
@DependsOn("ledgerStartup")
class RestoreDetector implements InitializingBean, DisposableBean {
    private static final Logger log = LoggerFactory.getLogger(RestoreDetector.class);

    private final JdbcClient jdbc;
    private final Transactions transactions;
    private final Database database;
    private final RestoreHold hold;
    private final RestoreSettings settings;
    private final Clock clock;

    RestoreDetector(
            JdbcClient jdbc,
            Transactions transactions,
            Database database,
            RestoreHold hold,
            RestoreSettings settings,
            Clock clock) {
        this.jdbc = jdbc;
        this.transactions = transactions;
        this.database = database;
        this.hold = hold;
        this.settings = settings;
        this.clock = clock;
    }

    @Override
    public void afterPropertiesSet() throws IOException {
        List<String> here = database.sqlite()
                ? tokens()
                : List.of(jdbc.sql("select 'installation'::regclass::oid::text")
                        .query(String.class)
                        .single());
        if (settings.restored()
                || storedLocation().filter(last -> !here.contains(last)).isPresent()) {
            transactions.run(() -> hold.begin(clock.instant()));
        }
        if (database.sqlite()) {
            replaceToken();
        } else {
            store(here.get(0));
        }
        if (hold.isOn()) {
            log.warn("{} Follow the steps for a restore in docs/on-call.md.", RestoreHold.REASON);
        }
    }

    @Override
    public void destroy() throws IOException {
        if (database.sqlite()) {
            replaceToken();
        }
    }

    /** The file holds both tokens while the database changes, so that a crash at any point is not taken for a restore. */
    private void replaceToken() throws IOException {
        String token = UUID.randomUUID().toString();
        writeTokens(storedLocation().orElse("") + "\n" + token);
        store(token);
        writeTokens(token);
    }

    private void writeTokens(String tokens) throws IOException {
        Path draft = Files.writeString(Path.of(tokenFile() + ".new"), tokens, CREATE, TRUNCATE_EXISTING, SYNC);
        Files.move(draft, tokenFile(), StandardCopyOption.ATOMIC_MOVE);
    }

    private List<String> tokens() throws IOException {
        return Files.exists(tokenFile()) ? Files.readAllLines(tokenFile()) : List.of();
    }

    private Path tokenFile() {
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
