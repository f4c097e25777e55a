package dev.paymentagent.worker;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.remote.Deadline;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/** @param concurrency how many of the queue's items may be running at once on this replica */
public record Worker(String name, Due due, int concurrency, WorkQueue queue) {

    /** A task that has no items to claim. It runs while it is due, with a pause after each run. */
    public static Worker repeating(String name, Due due, Duration pause, Runnable task) {
        AtomicReference<Deadline> next = new AtomicReference<>(Deadline.after(Duration.ZERO));
        Runnable once = () -> {
            try {
                task.run();
            } finally {
                next.set(Deadline.after(pause));
            }
        };
        return new Worker(
                name, due, 1, () -> requireNonNull(next.get()).left().isZero() ? Optional.of(once) : Optional.empty());
    }

    public Worker unless(BooleanSupplier stopped) {
        return new Worker(name, due, concurrency, () -> stopped.getAsBoolean() ? Optional.empty() : queue.claimNext());
    }
}
