package dev.paymentagent.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/**
 * Runs one piece of work at a time. Work may be stalled at any read, commit or remote call, and resumed after any
 * other steps. Stalled work has its own thread, but only one thread ever runs, so a seed always gives the same history.
 */
final class Scheduler {

    private static final ExecutorService THREADS = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "simulation");
        thread.setDaemon(true);
        return thread;
    });

    private record Task(String name, Semaphore turn) {}

    private final Chance chance;
    private final Semaphore mainTurn = new Semaphore(0);
    private final List<Task> stalled = new ArrayList<>();
    private boolean overlapping;
    private Task running;
    private Throwable failure;

    Scheduler(Chance chance) {
        this.chance = chance;
    }

    /** Returns when the work has ended or stalled. */
    void start(String name, Runnable work) {
        chance.note(name);
        if (!overlapping && !chance.fault("slow work", 300)) {
            work.run();
            return;
        }
        Task task = new Task(name, new Semaphore(0));
        THREADS.execute(() -> {
            task.turn().acquireUninterruptibly();
            try {
                work.run();
            } catch (RuntimeException | Error thrown) {
                failure = thrown;
            } finally {
                mainTurn.release();
            }
        });
        giveTurn(task);
    }

    void mayStall(String where) {
        Task task = running;
        if (task != null && chance.percent(overlapping ? 60 : 15)) {
            chance.count("stall");
            chance.note("  stalls " + where);
            stalled.add(task);
            mainTurn.release();
            task.turn().acquireUninterruptibly();
        }
    }

    /** While this is on, all work stalls often, so that requests overlap closely. */
    void overlapping(boolean on) {
        overlapping = on;
    }

    boolean idle() {
        return stalled.isEmpty();
    }

    void resumeOne() {
        Task task = stalled.remove(chance.random.nextInt(stalled.size()));
        chance.note("resume: " + task.name());
        giveTurn(task);
    }

    /** Lets the threads of a failed simulation end. */
    void abandon() {
        while (!idle()) {
            running = null;
            stalled.remove(0).turn().release();
            mainTurn.acquireUninterruptibly();
        }
    }

    private void giveTurn(Task task) {
        running = task;
        task.turn().release();
        mainTurn.acquireUninterruptibly();
        running = null;
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure != null) {
            throw new IllegalStateException(task.name() + " threw", failure);
        }
    }
}
