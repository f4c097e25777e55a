package dev.paymentagent.circuit;

import dev.paymentagent.circuit.CircuitRepository.Change;
import dev.paymentagent.circuit.CircuitRepository.Row;
import dev.paymentagent.circuit.SharedState.Phase;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/** Keeps one replica's gate in step with the circuit's row. Every method may wait for the database, or throw. */
final class CircuitSynchronizer {

    /** Time on top of the trial's own, for storing the lease and for clocks that differ. */
    static final Duration LEASE_MARGIN = Duration.ofSeconds(5);

    private final String name;
    private final Duration cooldown;
    private final CircuitStateMachine stateMachine;
    private final CircuitRepository rows;
    private final Clock clock;
    // Held across the database call, so that answers reach the gate in order. Healthy calls never take it.
    private final ReentrantLock lock = new ReentrantLock(true);
    private volatile Row known = Row.ABSENT;

    CircuitSynchronizer(
            String name, Duration cooldown, CircuitStateMachine stateMachine, CircuitRepository rows, Clock clock) {
        this.name = name;
        this.cooldown = cooldown;
        this.stateMachine = stateMachine;
        this.rows = rows;
        this.clock = clock;
    }

    void follow(long storedVersion) {
        if (storedVersion != known.version() || stateMachine.unsaved().isPresent()) {
            sync();
        }
    }

    /** Stores this replica's change if it has one, and otherwise takes up the row. */
    void sync() {
        lock.lock();
        try {
            stateMachine.unsaved().ifPresentOrElse(this::save, () -> adopt(rows.read(name)));
        } finally {
            lock.unlock();
        }
    }

    /** Returns the lease if this replica won the fleet's one trial. */
    Optional<SharedState> claimTrial(Duration trialTimeout) {
        Change change = change(row -> {
            long now = clock.millis();
            return Optional.of(row.position().at(now, cooldown))
                    .filter(position -> position.is(Phase.READY))
                    .map(ready ->
                            ready.trial(now + trialTimeout.plus(LEASE_MARGIN).toMillis()));
        });
        return change.ours() ? Optional.of(change.row().position()) : Optional.empty();
    }

    void forceOpen() {
        change(row -> Optional.of(row.position().forced(clock.millis())));
    }

    void close() {
        change(row -> Optional.of(SharedState.closed(clock.millis())));
    }

    /** For changes that take effect only once they are stored. */
    private Change change(Function<Row, Optional<SharedState>> decide) {
        lock.lock();
        try {
            stateMachine.unsaved().ifPresent(this::save);
            Change change = rows.change(name, decide);
            adopt(change.row());
            return change;
        } finally {
            lock.unlock();
        }
    }

    private void save(SharedState ours) {
        Change change = rows.change(name, row -> stillApplies(ours, row) ? Optional.of(ours) : Optional.empty());
        if (change.ours()) {
            known = change.row();
            stateMachine.saved(ours);
        } else {
            adopt(change.row());
        }
    }

    /** The first writer wins, except that a close we never heard of does not cancel a trip that came after it. */
    private boolean stillApplies(SharedState ours, Row row) {
        return row.equals(known)
                || (known.position().is(Phase.CLOSED)
                        && row.position().is(Phase.CLOSED)
                        && row.position().sinceMillis() < ours.sinceMillis());
    }

    private void adopt(Row row) {
        if (!row.equals(known)) {
            known = row;
            stateMachine.adopt(row.position());
        }
    }
}
