package dev.paymentagent.circuit;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Notices when this whole process has stood still, as under SIGSTOP or on a paused virtual machine. Calls that were
 * under way then time out on waking, which says nothing about what they called.
 */
final class PauseDetector {

    private static final long BEAT_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static volatile long lastBeat = System.nanoTime();
    private static volatile long lastStallEnd = lastBeat;

    static {
        Thread heartbeat = new Thread(PauseDetector::beat, "heartbeat");
        heartbeat.setDaemon(true);
        heartbeat.start();
    }

    private PauseDetector() {}

    /** The present moment, to be given to {@link #since} later. */
    static long mark() {
        return System.nanoTime();
    }

    /** The caller may wake before the heartbeat does, so a beat that is overdue counts too. */
    static boolean since(long mark) {
        return System.nanoTime() - lastBeat > STALL_NANOS || lastStallEnd - mark > 0;
    }

    private static void beat() {
        while (true) {
            LockSupport.parkNanos(BEAT_NANOS);
            long now = System.nanoTime();
            if (now - lastBeat > STALL_NANOS) {
                lastStallEnd = now;
            }
            lastBeat = now;
        }
    }
}
