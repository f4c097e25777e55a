package dev.paymentagent.worker;

/** Loads the classes that a first payment would otherwise wait for. It calls nothing outside the process, and stores nothing. */
@FunctionalInterface
public interface WarmUp {
    void run();
}
