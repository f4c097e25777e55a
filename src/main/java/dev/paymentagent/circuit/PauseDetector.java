package dev.paymentagent.circuit;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Detects a pause of the whole process, as under SIGSTOP or on a suspended virtual machine. Calls in progress time out
 * when the process wakes, and must not count against a healthy dependency.
 */
final class PauseDetector {

    private static final long BEAT_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static volatile long lastBeat = System.nanoTime();
    private static volatile long lastPauseEnd = lastBeat;

    static {
        Thread heartbeat = new Thread(PauseDetector::beat, "heartbeat");
        heartbeat.setDaemon(true);
        heartbeat.start();
    }

    private PauseDetector() {}

    /** The time to pass to {@link #pausedSince}. The first call starts the heartbeat. */
    static long now() {
        return System.nanoTime();
    }

    /** The caller may wake before the heartbeat does, so an overdue beat also counts as a pause. */
    static boolean pausedSince(long startNanos) {
        return System.nanoTime() - lastBeat > PAUSE_NANOS || lastPauseEnd - startNanos > 0;
    }

    private static void beat() {
        while (true) {
            LockSupport.parkNanos(BEAT_NANOS);
            long now = System.nanoTime();
            if (now - lastBeat > PAUSE_NANOS) {
                lastPauseEnd = now;
            }
            lastBeat = now;
        }
    }
}
