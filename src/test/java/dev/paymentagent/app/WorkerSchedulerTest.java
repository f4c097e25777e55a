package dev.paymentagent.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.Race;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.dao.DataAccessResourceFailureException;

@Timeout(30)
@ExtendWith(OutputCaptureExtension.class)
class WorkerSchedulerTest {

    private static final Duration DELAY = Duration.ofMillis(1);

    @Test
    void aWorkerRunsAsManyPassesAtOnceAsItHasThreadsAndDelaysNoOther() {
        CountDownLatch running = new CountDownLatch(3);
        CountDownLatch release = new CountDownLatch(1);
        CountDownLatch otherPasses = new CountDownLatch(10);
        AtomicInteger started = new AtomicInteger();
        Worker slow = new Worker("slow", DELAY, 3, () -> {
            started.incrementAndGet();
            running.countDown();
            Race.await(release);
        });
        Worker other = new Worker("other", DELAY, () -> {
            Race.await(running);
            otherPasses.countDown();
        });

        with(slow, other).run(context -> {
            Race.await(otherPasses);
            int atOnce = started.get();
            release.countDown();
            assertThat(atOnce).isEqualTo(3);
        });
    }

    @Test
    void aFailingWorkerKeepsTryingAndIsLoggedOnce(CapturedOutput log) {
        CountDownLatch passes = new CountDownLatch(5);
        Worker flaky = new Worker("flaky", DELAY, () -> {
            passes.countDown();
            if (passes.getCount() > 1) {
                throw new DataAccessResourceFailureException("The database is down");
            }
        });

        with(flaky).run(context -> Race.await(passes));

        assertThat(log.getAll()).containsOnlyOnce("The flaky worker is failing, and will keep trying");
    }

    @Test
    void aSettingTurnsTheWorkersOff() {
        with(new Worker("any", DELAY, () -> {}))
                .withPropertyValues("payments.workers.enabled=false")
                .run(context -> assertThat(
                                context.getBean(WorkerScheduler.class).isRunning())
                        .isFalse());
    }

    private static WebApplicationContextRunner with(Worker... workers) {
        var runner =
                new WebApplicationContextRunner().withUserConfiguration(AppConfiguration.class, WorkerScheduler.class);
        for (Worker worker : workers) {
            runner = runner.withBean(worker.name(), Worker.class, () -> worker);
        }
        return runner;
    }
}
