package dev.paymentagent.simulation;

/** What one seed makes happen. It throws a violation if an {@link Invariant} does not hold. */
interface SeededHistory {
    void run();

    Chance chance();
}
