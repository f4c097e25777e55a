package dev.paymentagent.admission;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.remote.Deadline;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.springframework.stereotype.Component;

/**
 * Decides when a caller's request may start. Only a few of one caller's requests are worked on at once, so its crowd waits in a queue
 * of its own and not in front of other callers. A request that waits for a model, an agent or the provider does not count.
 */
@Component
public class Admission {

    /** Enough to keep the processors and the database busy when nobody else needs them. */
    static final int TURNS_WHEN_ALONE = 32;

    /** How long after its last request a caller with little to do still has room kept for it. */
    private static final Duration REMEMBERED = Duration.ofSeconds(10);

    /** A request that has worked for this long is waiting for something, such as a slow client, and stops counting. */
    private static final Duration LONGEST_TURN = Duration.ofMillis(500);

    private static final class Lane {
        /** When each request that is being worked on stops counting. */
        private final Map<Ticket, Deadline> working = new HashMap<>();

        private final Deque<Condition> queue = new ArrayDeque<>();
        private int requests;
        private Instant wantsRoomUntil = Instant.EPOCH;
    }

    private final ReentrantLock lock = new ReentrantLock();
    private final Map<String, Lane> lanes = new HashMap<>();
    private final Places places;
    private final LoadLimits limits;
    private final int turnsBesideOthers;
    private final RejectionCounter rejections;
    private final Clock clock;

    public Admission(
            LoadLimits limits, LoadSettings settings, RejectionCounter rejections, MeterRegistry meters, Clock clock) {
        this.places = new Places(clock);
        this.limits = limits;
        this.turnsBesideOthers = requireNonNullElse(
                settings.turnsPerCaller(), Math.max(2, Runtime.getRuntime().availableProcessors()));
        this.rejections = rejections;
        this.clock = clock;
        Gauge.builder("payments.requests.active", places::taken).register(meters);
    }

    /**
     * Waits for the caller's turn. Returns nothing if the replica is full, or if no turn came in time.
     *
     * @param remembered whether room should be kept for this caller's next request. A page that polls does not need that
     */
    public Optional<Ticket> admit(String caller, boolean remembered, Duration patience) {
        if (!places.tryEnter(caller, limits.maxRequests())) {
            rejections.count(ErrorCode.OVERLOADED, "payments.max-requests is reached");
            return Optional.empty();
        }
        Ticket ticket = new Ticket(this, caller);
        if (awaitTurn(ticket, remembered, Deadline.after(patience))) {
            return Optional.of(ticket);
        }
        ticket.close();
        rejections.count(ErrorCode.OVERLOADED, caller + " has more requests than can be served in time");
        return Optional.empty();
    }

    /** A request that comes back from a remote call counts again at once, so that its lease cannot run out in a queue. */
    void setWorking(Ticket ticket, boolean working) {
        inLane(ticket, lane -> {
            if (working) {
                lane.working.put(ticket, Deadline.after(LONGEST_TURN));
            } else {
                lane.working.remove(ticket);
            }
        });
    }

    void leave(Ticket ticket) {
        inLane(ticket, lane -> {
            lane.requests--;
            lane.working.remove(ticket);
            lanes.values().removeIf(any -> !isActive(any));
        });
        places.leave(ticket.caller());
    }

    private boolean awaitTurn(Ticket ticket, boolean remembered, Deadline deadline) {
        lock.lock();
        Lane lane = lanes.computeIfAbsent(ticket.caller(), name -> new Lane());
        Condition turn = lock.newCondition();
        try {
            lane.requests++;
            lane.wantsRoomUntil = remembered ? clock.instant().plus(REMEMBERED) : lane.wantsRoomUntil;
            lane.queue.add(turn);
            while (!turn.equals(lane.queue.peek()) || !hasRoom(lane)) {
                long left = deadline.left().toNanos();
                if (left == 0) {
                    return false;
                }
                turn.awaitNanos(turn.equals(lane.queue.peek()) ? Math.min(left, LONGEST_TURN.toNanos() / 5) : left);
            }
            lane.working.put(ticket, Deadline.after(LONGEST_TURN));
            return true;
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            lane.queue.remove(turn);
            Optional.ofNullable(lane.queue.peek()).ifPresent(Condition::signal);
            lock.unlock();
        }
    }

    private void inLane(Ticket ticket, Consumer<Lane> change) {
        lock.lock();
        try {
            Lane lane = requireNonNull(lanes.get(ticket.caller()));
            change.accept(lane);
            if (!lane.queue.isEmpty() && hasRoom(lane)) {
                lane.queue.element().signal();
            }
        } finally {
            lock.unlock();
        }
    }

    private boolean hasRoom(Lane lane) {
        lane.working.values().removeIf(end -> end.left().isZero());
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
}
