package dev.paymentagent.run;

import dev.paymentagent.support.database.Transactions;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/**
 * Runs that an open circuit refused, waiting to be written in batches, so that a refusal does not wait for the disk.
 * When the queue is full, further runs are counted and dropped.
 */
@Component
public class RefusedRunQueue {

    private static final int CAPACITY = 2000;
    private static final int BATCH = 100;

    private final BlockingQueue<Supplier<Runnable>> waiting = new ArrayBlockingQueue<>(CAPACITY);
    private final ReentrantLock writing = new ReentrantLock();
    private final Transactions transactions;
    private final Counter dropped;

    RefusedRunQueue(Transactions transactions, MeterRegistry meters) {
        this.transactions = transactions;
        this.dropped = meters.counter("payments.refusal.records.dropped");
    }

    public void add(Supplier<Runnable> record) {
        if (!waiting.offer(record)) {
            dropped.increment();
        }
    }

    /** Writes everything in the queue. Readers call it too, so that they find a run that was just refused. */
    public void runOnce() {
        writing.lock();
        try {
            for (int left = waiting.size(); left > 0; left -= BATCH) {
                List<Supplier<Runnable>> batch = new ArrayList<>();
                waiting.drainTo(batch, BATCH);
                write(batch.stream().map(Supplier::get).toList());
            }
        } finally {
            writing.unlock();
        }
    }

    private void write(List<Runnable> records) {
        try {
            transactions.run(() -> records.forEach(Runnable::run));
        } catch (RuntimeException failure) {
            dropped.increment(records.size());
            throw failure;
        }
    }
}
