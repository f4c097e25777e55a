package dev.paymentagent.stripe;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** One allowance of time, shared by however many requests a call takes. */
record Deadline(long atNanos) {

    static Deadline after(Duration timeLeft) {
        return new Deadline(System.nanoTime() + timeLeft.toNanos());
    }

    int millisLeft() {
        return (int)
                Math.max(0, Math.min(Integer.MAX_VALUE, TimeUnit.NANOSECONDS.toMillis(atNanos - System.nanoTime())));
    }
}
