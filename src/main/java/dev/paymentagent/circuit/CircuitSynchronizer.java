package dev.paymentagent.circuit;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.circuit.CircuitRepository.Change;
import dev.paymentagent.circuit.CircuitRepository.Row;
import dev.paymentagent.circuit.SharedState.Phase;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Keeps one replica's state machine in step with the circuit's row. Every method may wait for the database, or throw. */
final class CircuitSynchronizer {

    /** Added to the trial's timeout, to allow for storing the lease and for clock differences. */
    private static final Duration LEASE_MARGIN = Duration.ofSeconds(5);

    private final String name;
    private final Duration cooldown;
    private final CircuitStateMachine stateMachine;
    private final CircuitRepository repository;
    private final Clock clock;
    // Held across the database call, so that rows are applied in order. Healthy calls never take it.
    private final ReentrantLock lock = new ReentrantLock(true);
    private volatile Row known = Row.ABSENT;

    CircuitSynchronizer(
            String name,
            Duration cooldown,
            CircuitStateMachine stateMachine,
            CircuitRepository repository,
            Clock clock) {
        this.name = name;
        this.cooldown = cooldown;
        this.stateMachine = stateMachine;
        this.repository = repository;
        this.clock = clock;
    }

    void syncIfChanged(long storedVersion) {
        if (storedVersion != known.version() || stateMachine.unsaved().isPresent()) {
            sync();
        }
    }

    /** Stores this replica's change if it has one, and otherwise adopts the stored state. */
    void sync() {
        lock.lock();
        try {
            stateMachine.unsaved().ifPresentOrElse(this::save, () -> adopt(repository.read(name)));
        } finally {
            lock.unlock();
        }
    }

    /** Returns the lease if this replica won the trial. */
    Optional<SharedState> claimTrial(Duration trialTimeout) {
        Change change = change(() -> repository.change(name, row -> {
            long now = clock.millis();
            return Optional.of(row.state().at(now, cooldown))
                    .filter(state -> state.is(Phase.READY))
                    .map(ready ->
                            ready.trial(now + trialTimeout.plus(LEASE_MARGIN).toMillis()));
        }));
        return change.written() ? Optional.of(change.row().state()) : Optional.empty();
    }

    void forceOpen(Actor operator) {
        change(() -> repository.changeBy(operator, name, state -> state.forced(clock.millis())));
    }

    void close(Actor operator) {
        change(() -> repository.changeBy(operator, name, state -> SharedState.closed(clock.millis())));
    }

    /** Stores a change, and only then applies it. */
    private Change change(Supplier<Change> store) {
        lock.lock();
        try {
            stateMachine.unsaved().ifPresent(this::save);
            Change change = store.get();
            adopt(change.row());
            return change;
        } finally {
            lock.unlock();
        }
    }

    private void save(SharedState ours) {
        Change change = repository.change(name, row -> stillApplies(ours, row) ? Optional.of(ours) : Optional.empty());
        if (change.written()) {
            known = change.row();
            stateMachine.saved(ours);
        } else {
            adopt(change.row());
        }
    }

    /** The first writer wins. As an exception, a close that this replica missed does not cancel its later opening. */
    private boolean stillApplies(SharedState ours, Row row) {
        return row.equals(known)
                || (known.state().is(Phase.CLOSED)
                        && row.state().is(Phase.CLOSED)
                        && row.state().sinceMillis() < ours.sinceMillis());
    }

    private void adopt(Row row) {
        if (!row.equals(known)) {
            known = row;
            stateMachine.adopt(row.state());
        }
    }
}
