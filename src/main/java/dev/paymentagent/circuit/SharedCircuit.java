package dev.paymentagent.circuit;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.circuit.CircuitRepository.Change;
import dev.paymentagent.circuit.CircuitRepository.Row;
import dev.paymentagent.circuit.SharedState.Phase;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shares one circuit's openings, closings and trial through its row in the database. A healthy call never comes here. */
final class SharedCircuit {

    private static final Logger log = LoggerFactory.getLogger(SharedCircuit.class);

    /** Added to the trial's timeout, to allow for storing the lease and for clock differences. */
    private static final Duration LEASE_MARGIN = Duration.ofSeconds(5);

    private final String name;
    private final Duration cooldown;
    private final CircuitRepository repository;
    private final Clock clock;
    private final Consumer<SharedState> follower;

    /** Held across the database call, so that rows are followed in order. */
    private final ReentrantLock lock = new ReentrantLock(true);

    /** A change that this replica has made and not yet stored. */
    private final AtomicReference<@Nullable SharedState> unsaved = new AtomicReference<>();

    private volatile Row known = Row.ABSENT;

    /** @param follower is given each stored state that is news to this replica */
    SharedCircuit(
            String name, Duration cooldown, CircuitRepository repository, Clock clock, Consumer<SharedState> follower) {
        this.name = name;
        this.cooldown = cooldown;
        this.repository = repository;
        this.clock = clock;
        this.follower = follower;
    }

    void markUnsaved(SharedState ours) {
        unsaved.set(ours);
    }

    boolean isUnsaved() {
        return unsaved.get() != null;
    }

    long version() {
        return known.version();
    }

    /** Stores this replica's change if it has one, and otherwise follows the stored state. */
    void sync() {
        lock.lock();
        try {
            if (!saveOurs()) {
                follow(repository.read(name));
            }
        } finally {
            lock.unlock();
        }
    }

    /** The call may have moved money, so its result must reach the caller. The worker stores the change later. */
    void trySync() {
        try {
            sync();
        } catch (RuntimeException failure) {
            log.debug("Circuit {} changed state, but the change is not stored yet", name, failure);
        }
    }

    /** Returns the lease if this replica won the trial. Without a stored lease, another replica may be sending it. */
    Optional<SharedState> claimTrial(Duration trialTimeout) {
        try {
            Change change = change(() -> repository.change(name, row -> {
                long now = clock.millis();
                return Optional.of(row.state().at(now, cooldown))
                        .filter(state -> state.isReadyForTrial(now))
                        .map(ready -> ready.trial(
                                now + trialTimeout.plus(LEASE_MARGIN).toMillis()));
            }));
            // Another replica may have closed the circuit already.
            return Optional.of(change.row().state()).filter(state -> change.written() || state.is(Phase.CLOSED));
        } catch (RuntimeException | Error failure) {
            log.debug("Circuit {} sends no trial, because its lease could not be stored", name, failure);
            return Optional.empty();
        }
    }

    void changeBy(Actor operator, UnaryOperator<SharedState> next) {
        change(() -> repository.changeBy(operator, name, next));
    }

    /** Stores a change, and only then follows it. */
    private Change change(Supplier<Change> store) {
        lock.lock();
        try {
            saveOurs();
            Change change = store.get();
            follow(change.row());
            return change;
        } finally {
            lock.unlock();
        }
    }

    /** Returns false if there was nothing to save. */
    private boolean saveOurs() {
        SharedState ours = unsaved.get();
        if (ours == null) {
            return false;
        }
        Change change = repository.change(name, row -> stillApplies(ours, row) ? Optional.of(ours) : Optional.empty());
        if (change.written()) {
            known = change.row();
            unsaved.compareAndSet(ours, null);
        } else {
            follow(change.row());
        }
        return true;
    }

    /** The first writer wins. As an exception, a close that this replica missed does not cancel its later opening. */
    private boolean stillApplies(SharedState ours, Row row) {
        return row.equals(known)
                || (known.state().is(Phase.CLOSED)
                        && row.state().is(Phase.CLOSED)
                        && row.state().sinceMillis() < ours.sinceMillis());
    }

    /** The follower drops any unsaved change, under its own lock. */
    private void follow(Row row) {
        if (!row.equals(known)) {
            known = row;
            follower.accept(row.state());
        }
    }

    void dropUnsaved() {
        unsaved.set(null);
    }
}
