package dev.paymentagent.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.TestDatabases;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.dao.DataAccessResourceFailureException;

@Timeout(30)
@ExtendWith(OutputCaptureExtension.class)
class PollerTest {
    private final TestDatabases.Store store = TestDatabases.create(TestDatabases.Kind.SQLITE);
    private Poller poller;

    @AfterEach
    void stop() {
        poller.stop();
        store.close();
    }

    @Test
    void aWorkerRunsAsManyItemsAtOnceAsItMayAndDelaysNoOther() {
        CountDownLatch running = new CountDownLatch(3);
        CountDownLatch release = new CountDownLatch(1);
        CountDownLatch otherItems = new CountDownLatch(10);
        AtomicInteger started = new AtomicInteger();
        start(
                new Worker(
                        "slow",
                        Due.ALWAYS,
                        3,
                        () -> Optional.of(() -> {
                            started.incrementAndGet();
                            running.countDown();
                            Race.await(release);
                        })),
                new Worker(
                        "other",
                        Due.ALWAYS,
                        1,
                        () -> Optional.of(() -> {
                            Race.await(running);
                            otherItems.countDown();
                        })));

        Race.await(otherItems);
        int atOnce = started.get();
        release.countDown();

        assertThat(atOnce).isEqualTo(3);
    }

    @Test
    void aFailingWorkerKeepsTryingAndIsLoggedOnce(CapturedOutput log) {
        CountDownLatch passes = new CountDownLatch(5);
        start(Worker.repeating("flaky", Due.ALWAYS, Duration.ofMillis(1), () -> {
            passes.countDown();
            if (passes.getCount() > 1) {
                throw new DataAccessResourceFailureException("The database is down");
            }
        }));

        Race.await(passes);

        assertThat(log.getAll())
                .containsOnlyOnce("The flaky worker is failing, and will keep trying")
                .containsOnlyOnce("The flaky worker has recovered");
    }

    @Test
    void onlyAWorkerWhoseRowIsDueIsAsked() {
        List<String> asked = new CopyOnWriteArrayList<>();
        CountDownLatch polls = new CountDownLatch(3);
        store.transactions()
                .run(() -> store.jdbc()
                        .sql("insert into jobs (name, due_at) values ('past', 1), ('future', 99999999999999)")
                        .update());
        start(Stream.of("past", "future", "absent")
                .map(name -> new Worker(
                        name, Due.atFirstOf("select due_at from jobs where name = '" + name + "'"), 1, () -> {
                            asked.add(name);
                            polls.countDown();
                            return Optional.empty();
                        }))
                .toArray(Worker[]::new));

        Race.await(polls);

        assertThat(asked).containsOnly("past");
    }

    @Test
    void onlyACommitThatAnnouncesWorkWakesIt() {
        start();
        AtomicInteger wakeUps = new AtomicInteger();
        Transactions transactions = store.transactions();
        transactions.onNewWork(wakeUps::incrementAndGet);

        transactions.run(() -> {});
        transactions.run(() -> {
            transactions.announceWork();
            assertThat(wakeUps).hasValue(0);
        });

        assertThat(wakeUps).hasValue(1);
    }

    @Test
    void aStopWaitsForWhatWasClaimed() {
        CountDownLatch claimed = new CountDownLatch(1);
        AtomicBoolean finished = new AtomicBoolean();
        start(new Worker(
                "one",
                Due.ALWAYS,
                1,
                () -> Optional.of(() -> {
                    claimed.countDown();
                    await().until(() -> !poller.isRunning());
                    finished.set(true);
                })));
        Race.await(claimed);

        poller.stop();

        assertThat(finished).isTrue();
    }

    @Test
    void aSettingTurnsTheWorkersOff() {
        start();
        try (TestService service = new TestService("payments.workers.enabled=false")) {
            assertThat(service.bean(Poller.class).isRunning()).isFalse();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void start(Worker... workers) {
        poller = new Poller(List.of(workers), store.jdbc(), Clock.systemUTC(), true);
        poller.start();
    }
}
