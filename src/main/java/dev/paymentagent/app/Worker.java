package dev.paymentagent.app;

import java.time.Duration;

/**
 * A background task that is run again and again.
 *
 * @param delay the time between the end of one pass and the start of the next
 * @param threads how many passes may run at once
 */
record Worker(String name, Duration delay, int threads, Runnable task) {

    Worker(String name, Duration delay, Runnable task) {
        this(name, delay, 1, task);
    }
}
