package dev.paymentagent.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Runs one task on many threads that start together. */
public final class Race {

    private Race() {}

    /** Returns each runner's result, by index. */
    public static <T> List<T> of(int runners, IntFunction<T> task) {
        ExecutorService threads = Executors.newFixedThreadPool(runners);
        CyclicBarrier start = new CyclicBarrier(runners);
        try {
            List<Future<T>> running = IntStream.range(0, runners)
                    .mapToObj(index -> threads.submit(() -> {
                        start.await();
                        return task.apply(index);
                    }))
                    .toList();
            List<T> results = new ArrayList<>();
            for (Future<T> runner : running) {
                results.add(runner.get(2, TimeUnit.MINUTES));
            }
            return results;
        } catch (InterruptedException | ExecutionException | TimeoutException failure) {
            throw new AssertionError("A runner did not finish", failure);
        } finally {
            threads.shutdownNow();
        }
    }

    /** Waits for another thread, and fails rather than hangs. */
    public static void await(CountDownLatch latch) {
        try {
            assertThat(latch.await(1, TimeUnit.MINUTES))
                    .as("the other thread got there")
                    .isTrue();
        } catch (InterruptedException interrupted) {
            throw new AssertionError(interrupted);
        }
    }
}
