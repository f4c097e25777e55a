package dev.paymentagent.run;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.RunEvent;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.springframework.stereotype.Component;

/**
 * Counts the runs that are past their caller's {@link RecordQuota}. Those that ended alike in the same hour share one
 * stored run, which holds their number and no text. That run is stored before its id is given out. Later requests are
 * counted in memory and added within a moment, so they do not wait for the disk.
 */
@Component
public class SharedRuns {

    private record Kind(String caller, Entrance entrance, RunOutcome outcome, List<Firing> firings, Instant hour) {}

    private record Shared(String id, Run first, AtomicBoolean stored, AtomicLong unwritten) {}

    private final Map<Kind, Shared> known = new ConcurrentHashMap<>();
    private final ReentrantLock writing = new ReentrantLock();
    private final RecordQuota allowance;
    private final RunRepository runs;
    private final TripRepository trips;
    private final Transactions transactions;
    private final Ids ids;
    private final Clock clock;

    SharedRuns(
            RecordQuota allowance,
            RunRepository runs,
            TripRepository trips,
            Transactions transactions,
            Ids ids,
            Clock clock) {
        this.allowance = allowance;
        this.runs = runs;
        this.trips = trips;
        this.transactions = transactions;
        this.ids = ids;
        this.clock = clock;
    }

    /** Returns the run under the shared run's id, or nothing if it is to be stored by itself. Call it outside any transaction. */
    public Optional<Run> countIfOverAllowance(Run run, List<RunEvent> events) {
        // A workflow reads its steps' outcomes and costs from their runs.
        if (run.origin().entrance() == Entrance.WORKFLOW || allowance.take(run)) {
            return Optional.empty();
        }
        Kind kind =
                new Kind(run.origin().caller(), run.origin().entrance(), run.outcome(), Firing.in(events), thisHour());
        Shared shared = known.computeIfAbsent(
                kind, unseen -> new Shared(ids.next("run"), run, new AtomicBoolean(), new AtomicLong()));
        if (shared.stored().get()) {
            shared.unwritten().incrementAndGet();
        } else {
            write(kind, shared, 1);
            shared.stored().set(true);
        }
        return Optional.of(run.underId(shared.id()));
    }

    /** Stores what has been counted. Readers call it too, so that they see exact numbers. */
    public void runOnce() {
        writing.lock();
        try {
            Instant lastHour = thisHour().minus(Duration.ofHours(1));
            known.forEach((kind, shared) -> {
                long requests = shared.unwritten().get();
                if (requests > 0) {
                    write(kind, shared, requests);
                    shared.unwritten().addAndGet(-requests);
                } else if (kind.hour().isBefore(lastHour)) {
                    known.remove(kind);
                }
            });
        } finally {
            writing.unlock();
        }
    }

    private void write(Kind kind, Shared shared, long requests) {
        transactions.run(() -> {
            runs.addToShared(shared.id(), shared.first(), requests);
            kind.firings().forEach(firing -> trips.addToShared(firing, shared.id(), shared.first(), requests));
        });
    }

    private Instant thisHour() {
        return clock.instant().truncatedTo(ChronoUnit.HOURS);
    }
}
