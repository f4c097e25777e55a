package dev.paymentagent.circuit;

import static dev.paymentagent.circuit.CircuitState.CLOSED;
import static dev.paymentagent.circuit.CircuitState.HALF_OPEN;
import static dev.paymentagent.circuit.CircuitState.OPEN;
import static dev.paymentagent.circuit.Replica.COOLDOWN;
import static dev.paymentagent.circuit.Replica.LEASE;
import static dev.paymentagent.circuit.Replica.OK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.testing.FakeClock;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Samples;
import dev.paymentagent.testing.TestDatabases;
import dev.paymentagent.testing.TestDatabases.Kind;
import dev.paymentagent.webhook.EventPublisher;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionException;

/** Two replicas on one database. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SharedCircuitTest {

    private TestDatabases.Store store;
    private FakeClock clock;
    private Replica east;
    private Replica west;
    /** Runs whenever a replica asks for a connection. */
    private volatile Runnable onConnect;

    private volatile boolean announcingFails;

    Kind database() {
        return Kind.SQLITE;
    }

    @BeforeAll
    void createDatabase() {
        store = TestDatabases.create(database());
        store.jdbc()
                .sql("CREATE TABLE announced (position INTEGER, topic TEXT)")
                .update();
    }

    @AfterAll
    void closeDatabase() {
        store.close();
    }

    @BeforeEach
    void startReplicas() {
        store.jdbc().sql("DELETE FROM circuits").update();
        store.jdbc().sql("DELETE FROM announced").update();
        clock = new FakeClock();
        announcingFails = false;
        databaseUp();
        east = start();
        west = start();
    }

    @Test
    void oneTripStopsAllAndOneTrialClosesAll() {
        east.trip();
        clock.advance(Duration.ofMillis(250));
        west.circuits.runOnce();
        assertThat(west.snapshot()).isEqualTo(east.snapshot());
        assertThat(west.resilience4j.getState()).isEqualTo(State.OPEN);
        assertThat(west.succeed()).isFalse();

        clock.advance(COOLDOWN);
        assertThat(west.succeed()).isTrue();
        east.circuits.runOnce();
        assertThat(List.of(east.state(), west.state())).containsOnly(CLOSED);
        assertThat(announced()).containsExactly("CIRCUIT_OPENED", "CIRCUIT_CLOSED");
    }

    @Test
    void replicasThatTripTogetherAnnounceOnce() {
        Race.of(2, index -> {
            (index == 0 ? east : west).trip();
            return true;
        });

        assertThat(List.of(east.state(), west.state())).containsOnly(OPEN);
        assertThat(announced()).containsExactly("CIRCUIT_OPENED");
    }

    @Test
    void theWholeFleetSendsOneTrialPerCooldown() {
        east.trip();
        for (int round = 0; round < 20; round++) {
            east.circuits.runOnce();
            west.circuits.runOnce();
            clock.advance(COOLDOWN);
            CountDownLatch refused = new CountDownLatch(7);
            List<Boolean> admitted = Race.of(8, caller -> {
                Replica replica = caller % 2 == 0 ? east : west;
                boolean passed = replica.answerAfter(() -> Race.await(refused), "unavailable");
                replica.circuits.runOnce();
                refused.countDown();
                return passed;
            });
            assertThat(admitted).containsOnlyOnce(true);
        }
        assertThat(start().snapshot().failureCount()).isEqualTo(23);
        assertThat(announced()).containsExactly("CIRCUIT_OPENED");
    }

    @Test
    void anOpenCircuitKeepsItsDeadlineOverARestart() {
        east.trip();
        clock.advance(Duration.ofSeconds(59));
        Replica restarted = start();

        assertThat(restarted.succeed()).isFalse();
        clock.advance(Duration.ofSeconds(1));
        assertThat(start().succeed()).isTrue();
    }

    @Test
    void aSilentHoldersLeaseRunsOutAndItsLateWordChangesNothing() {
        east.trip();
        clock.advance(COOLDOWN);
        List<Boolean> admitted = new ArrayList<>();
        east.answerAfter(
                () -> {
                    Replica restarted = start();
                    admitted.add(restarted.fail());
                    clock.advance(LEASE.plus(COOLDOWN).minusMillis(1));
                    admitted.add(restarted.fail());
                    clock.advance(Duration.ofMillis(1));
                    admitted.add(restarted.fail());
                },
                OK);

        assertThat(admitted).containsExactly(false, false, true);
        assertThat(east.succeed()).isFalse();
        assertThat(List.of(east.state(), start().state())).containsOnly(OPEN);
    }

    @Test
    void anOperatorsWordIsSharedStoredAndOutranksATrialUnderWay() {
        east.trip();
        clock.advance(COOLDOWN);
        east.answerAfter(() -> west.circuit.forceOpen(Samples.OPERATOR), OK);
        assertThat(List.of(east, west, start()))
                .allMatch(replica -> replica.snapshot().forced());

        east.circuit.close(Samples.OPERATOR);
        west.circuits.runOnce();
        assertThat(west.succeed()).isTrue();
        assertThat(announced()).containsExactly("CIRCUIT_OPENED", "CIRCUIT_CLOSED");
    }

    @Test
    void aCloseThatCameBeforeATripDoesNotCancelIt() {
        west.circuit.close(Samples.OPERATOR);
        clock.advance(Duration.ofMillis(1));
        east.trip();

        assertThat(List.of(east.state(), start().state())).containsOnly(OPEN);
    }

    @Test
    void callsThroughAClosedCircuitNeverTouchTheDatabase() {
        AtomicInteger connections = new AtomicInteger();
        onConnect = connections::incrementAndGet;
        east.fail();
        east.fail();
        east.succeed();
        east.snapshot();
        assertThat(connections).hasValue(0);

        east.trip();
        assertThat(connections).hasValue(1);
    }

    @Test
    void aTripHoldsLocallyWhileTheDatabaseIsDownAndIsSharedAfter() {
        databaseDown();
        east.trip();
        east.circuits.runOnce();
        assertThat(east.state()).isEqualTo(OPEN);

        databaseUp();
        east.circuits.runOnce();
        west.circuits.runOnce();
        assertThat(west.state()).isEqualTo(OPEN);
        assertThat(announced()).containsExactly("CIRCUIT_OPENED");
    }

    @Test
    void anUnsavedTripYieldsToALaterRecovery() {
        databaseDown();
        east.trip();
        databaseUp();
        west.trip();
        clock.advance(COOLDOWN);
        west.succeed();
        east.circuits.runOnce();

        assertThat(List.of(east.state(), start().state())).containsOnly(CLOSED);
    }

    @Test
    void noTrialIsSentWithoutALeaseAndNoResultIsLostWithTheDatabase() {
        east.trip();
        clock.advance(COOLDOWN);
        databaseDown();
        assertThat(east.succeed()).isFalse();
        assertThatThrownBy(() -> east.circuit.close(Samples.OPERATOR)).isInstanceOf(TransactionException.class);
        assertThat(east.state()).isEqualTo(HALF_OPEN);

        databaseUp();
        assertThat(east.answerAfter(this::databaseDown, OK)).isTrue();
        assertThat(east.state()).isEqualTo(CLOSED);
        databaseUp();
        east.circuits.runOnce();
        assertThat(start().state()).isEqualTo(CLOSED);
    }

    @Test
    void aHangingDatabaseBlocksNeitherSnapshotsNorRefusals() throws Exception {
        CountDownLatch hanging = new CountDownLatch(1);
        CountDownLatch released = new CountDownLatch(1);
        onConnect = () -> {
            hanging.countDown();
            Race.await(released);
        };
        CompletableFuture<Void> tripping = CompletableFuture.runAsync(east::trip);
        Race.await(hanging);

        assertThat(east.state()).isEqualTo(OPEN);
        assertThat(east.succeed()).isFalse();
        assertThat(tripping).isNotDone();
        released.countDown();
        tripping.get();
    }

    @Test
    void theRowAndItsAnnouncementAreKeptTogetherOrNotAtAll() {
        announcingFails = true;
        east.trip();
        assertThat(start().state()).isEqualTo(CLOSED);

        announcingFails = false;
        east.circuits.runOnce();
        assertThat(start().state()).isEqualTo(OPEN);
        assertThat(announced()).containsExactly("CIRCUIT_OPENED");
    }

    private Replica start() {
        DataSource link = new DelegatingDataSource(store.dataSource()) {
            @Override
            public Connection getConnection() throws SQLException {
                onConnect.run();
                return super.getConnection();
            }
        };
        JdbcClient jdbc = JdbcClient.create(link);
        EventPublisher outbox = (topic, data) -> {
            jdbc.sql("INSERT INTO announced SELECT count(*), ? FROM announced")
                    .param(topic.name())
                    .update();
            if (announcingFails) {
                throw new DataAccessResourceFailureException("disk full");
            }
        };
        var transactions = new Transactions(new JdbcTransactionManager(link), database() == Kind.SQLITE);
        return new Replica(clock, new CircuitRepository(jdbc, transactions, outbox, Samples.auditLog(jdbc)));
    }

    private void databaseDown() {
        onConnect = () -> {
            throw new DataAccessResourceFailureException("connection refused");
        };
    }

    private void databaseUp() {
        onConnect = () -> {};
    }

    private List<String> announced() {
        return store.jdbc()
                .sql("SELECT topic FROM announced ORDER BY position")
                .query(String.class)
                .list();
    }
}
