package dev.paymentagent.worker;

import java.util.Optional;

/** Background work whose items are claimed one by one. A claim is a lease on the item's own row, so replicas need no agreement. */
@FunctionalInterface
public interface WorkQueue {

    /** What is left to do of an item that ended while it was claimed, or that another replica claimed first. */
    Runnable DONE = () -> {};

    int MOST_AT_ONCE = 200;

    /** Empty if nothing is due, or if nothing may start now. */
    Optional<Runnable> claimNext();

    /** Works through what is due on the calling thread, where no poller runs. */
    default void runOnce() {
        for (int item = 0; item < MOST_AT_ONCE; item++) {
            Optional<Runnable> next = claimNext();
            if (next.isEmpty()) {
                return;
            }
            next.get().run();
        }
    }
}
