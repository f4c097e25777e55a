package dev.paymentagent.simulation;

import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Whether one process is running. Once it has crashed, nothing that it does reaches the database, the provider or a caller. */
final class ProcessState {

    static final class Crashed extends RuntimeException {

        Crashed() {
            super("The process is dead", null, false, false);
        }
    }

    private final Chance chance;
    private final Scheduler scheduler;
    private boolean started;
    private boolean dead;

    ProcessState(Chance chance, Scheduler scheduler) {
        this.chance = chance;
        this.scheduler = scheduler;
    }

    void hasStarted() {
        started = true;
    }

    void end() {
        dead = true;
    }

    boolean dead() {
        return dead;
    }

    boolean fault(String kind, int perThousand) {
        return started && chance.fault(kind, perThousand);
    }

    void mayStallOrCrash(String where) {
        // The one connection is shared, so nothing else may run inside a transaction.
        if (!dead && !TransactionSynchronizationManager.isActualTransactionActive()) {
            scheduler.mayStall(where);
        }
        mayCrash(where);
    }

    void mayCrash(String where) {
        dead = dead || fault("crash " + where, 4);
        if (dead) {
            throw new Crashed();
        }
    }
}
