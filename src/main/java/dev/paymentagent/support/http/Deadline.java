package dev.paymentagent.support.http;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** One allowance for however many requests a call takes. It is real time, which is what sockets wait in. */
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

    /** Waits between half of {@code millis} and all of it, or says false at once if that would pass the deadline. */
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
