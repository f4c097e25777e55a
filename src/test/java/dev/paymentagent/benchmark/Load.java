package dev.paymentagent.benchmark;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;

/** Clients that each start their next piece of work when the last has ended, until the time or the count is spent. */
record Load(int clients, Duration time) {

    private static final int MAX_REQUESTS = 1_000_000;

    /** What one client does over and over. It throws on any wrong result, and that fails the run. */
    interface Work extends AutoCloseable {
        void once() throws IOException;

        @Override
        default void close() throws IOException {}
    }

    Load(int clients, int seconds) {
        this(clients, Duration.ofSeconds(seconds));
    }

    /** The rate counts every request, over the time until the last of them was answered. */
    Sample run(ProcessHandle measured, Callable<Work> newClient) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(clients);
        CompletableFuture<Long> start = new CompletableFuture<>();
        AtomicInteger left = new AtomicInteger(MAX_REQUESTS);
        try {
            List<Future<LongStream>> running = new ArrayList<>();
            for (int i = 0; i < clients; i++) {
                Work work = newClient.call();
                running.add(threads.submit(() -> repeat(work, start.get() + time.toNanos(), left)));
            }
            Duration cpuBefore = cpu(measured);
            start.complete(System.nanoTime());
            List<LongStream> latencies = new ArrayList<>();
            for (Future<LongStream> client : running) {
                latencies.add(client.get());
            }
            long elapsedNanos = System.nanoTime() - start.get();
            Duration cpu = cpu(measured).minus(cpuBefore);
            long[] sorted =
                    latencies.stream().flatMapToLong(each -> each).sorted().toArray();
            return new Sample(sorted.length, elapsedNanos / 1e9, sorted[sorted.length / 2] / 1e6, cpu, 0);
        } finally {
            left.set(0);
            threads.shutdownNow();
        }
    }

    private static LongStream repeat(Work work, long endNanos, AtomicInteger left) throws IOException {
        LongStream.Builder latencies = LongStream.builder();
        try (work) {
            for (long sent = System.nanoTime(); sent - endNanos < 0 && left.getAndDecrement() > 0; ) {
                work.once();
                long answered = System.nanoTime();
                latencies.add(answered - sent);
                sent = answered;
            }
        }
        return latencies.build();
    }

    static Duration cpu(ProcessHandle process) {
        return process.info().totalCpuDuration().orElse(Duration.ZERO);
    }
}
