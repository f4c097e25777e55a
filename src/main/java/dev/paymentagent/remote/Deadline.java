package dev.paymentagent.remote;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** A time limit that several requests share. It uses real time and not the injected clock, as sockets do. */
public record Deadline(long atNanos) {

    public static Deadline after(Duration timeout) {
        return new Deadline(System.nanoTime() + timeout.toNanos());
    }

    public Duration left() {
        return Duration.ofNanos(Math.max(0, atNanos - System.nanoTime()));
    }

    public Deadline sooner(Duration by) {
        return new Deadline(atNanos - by.toNanos());
    }

    /** Sleeps for 50% to 100% of {@code millis}. Returns false at once if that would pass the deadline. */
    public boolean pause(long millis) {
        long jittered = ThreadLocalRandom.current().nextLong(millis / 2, millis + 1);
        if (jittered >= left().toMillis()) {
            return false;
        }
        try {
            Thread.sleep(jittered);
            return true;
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
