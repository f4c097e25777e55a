package dev.paymentagent.risk;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** The time left for one question to an agent. It is real time, as the sockets it bounds wait in real time. */
record Deadline(long atNanos) {

    static Deadline after(Duration timeout) {
        return new Deadline(System.nanoTime() + timeout.toNanos());
    }

    Duration left() {
        return Duration.ofNanos(Math.max(0, atNanos - System.nanoTime()));
    }

    /** Waits between half of {@code millis} and all of it, or says false at once if that would pass the deadline. */
    boolean pause(long millis) {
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
