package dev.paymentagent.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.TestDatabases;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;

@Timeout(60)
class GroupCommitTest {

    private final TestDatabases.Store store = TestDatabases.create(TestDatabases.Kind.SQLITE);
    private final JdbcTransactionManager manager = new JdbcTransactionManager(store.dataSource());
    private final CountDownLatch diskIsBack = new CountDownLatch(1);
    private GroupCommit writer = new GroupCommit(manager, Duration.ofMinutes(1));

    @BeforeEach
    void start() {
        store.jdbc()
                .sql("CREATE TABLE notes (id INTEGER PRIMARY KEY, body BLOB)")
                .update();
    }

    @AfterEach
    void stop() {
        diskIsBack.countDown();
        store.close();
    }

    @Test
    void waitingWritersShareOneCommit() throws Exception {
        AtomicInteger commits = new AtomicInteger();
        manager.addListener(new TransactionExecutionListener() {
            @Override
            public void beforeCommit(TransactionExecution transaction) {
                commits.addAndGet(transaction.isNested() ? 0 : 1);
            }
        });
        stall();
        List<Future<Integer>> writers = IntStream.rangeClosed(1, 70)
                .mapToObj(id -> queue(() -> insert(id)))
                .toList();
        diskIsBack.countDown();

        for (Future<Integer> each : writers) {
            assertThat(each.get()).isEqualTo(1);
        }
        // The stalled write, a full group of 64, and the last 6.
        assertThat(commits).hasValue(3);
        assertThat(kept()).hasSize(71);
    }

    @Test
    void anErrorReachesOnlyTheWriterWhoseWorkThrewIt() throws Exception {
        stall();
        Future<Integer> before = queue(() -> insert(1));
        Future<Integer> broken = queue(() -> {
            insert(2);
            throw new StackOverflowError();
        });
        Future<Integer> after = queue(() -> insert(3));
        diskIsBack.countDown();

        assertThatThrownBy(broken::get).hasCauseInstanceOf(StackOverflowError.class);
        assertThat(List.of(before.get(), after.get())).containsOnly(1);
        assertThat(kept()).containsExactly(0, 1, 3);
    }

    @Test
    void aWriterGivesUpOnAStalledDiskAndItsWorkNeverRuns() throws Exception {
        writer = new GroupCommit(manager, Duration.ofMillis(20));
        Future<Integer> stalled = stall();

        assertThatThrownBy(() -> writer.write(() -> insert(1))).isInstanceOf(DataAccessResourceFailureException.class);
        diskIsBack.countDown();
        stalled.get();
        writer.write(() -> insert(2));
        assertThat(kept()).containsExactly(0, 2);
    }

    @Test
    void aFullDiskConfirmsNothingThatIsLostAndWritingResumes() throws Exception {
        stall();
        Future<Integer> before = queue(() -> insert(1));
        Future<Integer> tooBig = queue(() -> {
            // SQLite raises this limit to the size that the file already has.
            store.jdbc().sql("PRAGMA max_page_count = 1").query().singleValue();
            return store.jdbc()
                    .sql("INSERT INTO notes VALUES (2, zeroblob(1000000))")
                    .update();
        });
        Future<Integer> after = queue(() -> insert(3));
        diskIsBack.countDown();

        for (Future<Integer> each : List.of(before, tooBig, after)) {
            assertThatThrownBy(each::get).hasCauseInstanceOf(TransactionException.class);
        }
        writer.write(() -> insert(4));
        assertThat(kept()).containsExactly(0, 4);
    }

    @Test
    void anInterruptIsPutOffUntilTheWorkIsDone() {
        Thread.currentThread().interrupt();
        boolean seenByTheWork = writer.write(() -> Thread.currentThread().isInterrupted());

        assertThat(Thread.interrupted()).isTrue();
        assertThat(seenByTheWork).isFalse();
    }

    /** Holds the writer until the disk is back, so that later work queues. */
    private Future<Integer> stall() {
        CountDownLatch entered = new CountDownLatch(1);
        Future<Integer> stalled = queue(() -> {
            entered.countDown();
            Race.await(diskIsBack);
            return insert(0);
        });
        Race.await(entered);
        return stalled;
    }

    /** Returns once the work's thread is waiting. */
    private Future<Integer> queue(Supplier<Integer> work) {
        FutureTask<Integer> outcome = new FutureTask<>(() -> writer.write(work));
        Thread thread = new Thread(outcome);
        thread.start();
        while (thread.isAlive() && thread.getState() != Thread.State.TIMED_WAITING) {
            Thread.yield();
        }
        return outcome;
    }

    private int insert(int id) {
        return store.jdbc().sql("INSERT INTO notes (id) VALUES (?)").param(id).update();
    }

    private List<Integer> kept() {
        return store.jdbc()
                .sql("SELECT id FROM notes ORDER BY id")
                .query(Integer.class)
                .list();
    }
}
