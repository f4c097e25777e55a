package dev.paymentagent.support.load;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.support.LoadSettings;
import dev.paymentagent.support.http.Deadline;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Bounds how many of one caller's requests are being worked on, so that its crowd waits in a queue of its own and not in
 * front of other callers. A request gives its turn up while it waits for a model, an agent or the provider.
 */
@Component
public class CallerTurns {

    /** Enough to keep the processors and the database busy when nobody else needs them. */
    static final int TURNS_WHEN_ALONE = 32;

    /** How long after its last request a caller with little to do still has room kept for it. */
    private static final Duration REMEMBERED = Duration.ofSeconds(10);

    /** A request that has had its turn for this long is waiting for something, such as a slow client, and stops counting. */
    private static final long LONGEST_TURN_NANOS = Duration.ofMillis(500).toNanos();

    /** A request that has begun goes on after this long even with no turn, so that its lease cannot run out here. */
    private static final Duration LONGEST_WAIT_TO_GO_ON = Duration.ofSeconds(2);

    private final class Turn {
        private final Lane lane;
        private final Condition mayStart = lock.newCondition();
        private long startedNanos;

        Turn(Lane lane) {
            this.lane = lane;
        }
    }

    private static final class Lane {
        private final Deque<Turn> working = new ArrayDeque<>();
        private final Deque<Turn> begun = new ArrayDeque<>();
        private final Deque<Turn> fresh = new ArrayDeque<>();
        private int requests;
        private Instant wantsRoomUntil = Instant.EPOCH;

        @Nullable
        Turn next() {
            return begun.isEmpty() ? fresh.peek() : begun.peek();
        }
    }

    @SuppressWarnings("ThreadLocalUsage") // Each service has its own, and a request always removes its value.
    private final ThreadLocal<Turn> current = new ThreadLocal<>();

    private final ReentrantLock lock = new ReentrantLock();
    private final Map<String, Lane> lanes = new HashMap<>();
    private final int turnsBesideOthers;
    private final Clock clock;

    public CallerTurns(LoadSettings settings, Clock clock) {
        this.turnsBesideOthers = requireNonNullElse(
                settings.turnsPerCaller(), Math.max(2, Runtime.getRuntime().availableProcessors()));
        this.clock = clock;
    }

    /**
     * Waits for a turn. Returns false if none came in time. Otherwise the same thread must call {@link #leave}.
     *
     * @param remembered whether room should be kept for this caller's next request. A page that polls does not need that
     */
    public boolean enter(String caller, boolean remembered, Duration patience) {
        lock.lock();
        try {
            Lane lane = lanes.computeIfAbsent(caller, name -> new Lane());
            lane.requests++;
            if (remembered) {
                lane.wantsRoomUntil = clock.instant().plus(REMEMBERED);
            }
            Turn turn = new Turn(lane);
            if (!await(turn, lane.fresh, patience)) {
                lane.requests--;
                return false;
            }
            current.set(turn);
            return true;
        } finally {
            lock.unlock();
        }
    }

    public void leave() {
        Turn turn = current.get();
        current.remove();
        locked(() -> {
            turn.lane.requests--;
            giveUp(turn);
            lanes.values().removeIf(lane -> !isActive(lane));
        });
    }

    /** Makes a remote call with no turn. On a thread that is not serving a request, it only makes the call. */
    public <T> T whileWaiting(Supplier<T> call) {
        Turn turn = current.get();
        if (turn == null) {
            return call.get();
        }
        locked(() -> giveUp(turn));
        try {
            return call.get();
        } finally {
            locked(() -> await(turn, turn.lane.begun, LONGEST_WAIT_TO_GO_ON));
        }
    }

    private boolean await(Turn turn, Deque<Turn> queue, Duration patience) {
        Lane lane = turn.lane;
        Deadline deadline = Deadline.after(patience);
        queue.add(turn);
        try {
            while (!turn.equals(lane.next()) || !hasRoom(lane)) {
                long left = deadline.left().toNanos();
                if (left == 0) {
                    return false;
                }
                turn.mayStart.awaitNanos(turn.equals(lane.next()) ? Math.min(left, LONGEST_TURN_NANOS / 5) : left);
            }
            turn.startedNanos = System.nanoTime();
            return lane.working.add(turn);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            queue.remove(turn);
            wakeNext(lane);
        }
    }

    private boolean hasRoom(Lane lane) {
        lane.working.removeIf(turn -> System.nanoTime() - turn.startedNanos > LONGEST_TURN_NANOS);
        return lane.working.size() < turnsBesideOthers
                || (lane.working.size() < TURNS_WHEN_ALONE && !hasQuietNeighbour(lane));
    }

    /** Two busy callers need no protection from each other, since they get equal turns. */
    private boolean hasQuietNeighbour(Lane lane) {
        return lanes.values().stream()
                .anyMatch(other -> !other.equals(lane) && other.requests <= turnsBesideOthers && isActive(other));
    }

    private boolean isActive(Lane lane) {
        return lane.requests > 0 || clock.instant().isBefore(lane.wantsRoomUntil);
    }

    private static void giveUp(Turn turn) {
        turn.lane.working.remove(turn);
        wakeNext(turn.lane);
    }

    private static void wakeNext(Lane lane) {
        Turn next = lane.next();
        if (next != null) {
            next.mayStart.signal();
        }
    }

    private void locked(Runnable work) {
        lock.lock();
        try {
            work.run();
        } finally {
            lock.unlock();
        }
    }
}
