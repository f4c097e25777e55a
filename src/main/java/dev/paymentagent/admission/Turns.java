package dev.paymentagent.admission;

import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.RefusedException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Lets only a few requests do one kind of heavy work at once. */
public final class Turns {
    public interface Work<T, E extends Exception> {
        T get() throws E;
    }

    private Turns() {}

    /** @param busy the sentence with which a request is refused that has waited too long */
    public static <T, E extends Exception> T take(Semaphore places, Duration maxWait, String busy, Work<T, E> work)
            throws E {
        try {
            if (places.tryAcquire(maxWait.toMillis(), TimeUnit.MILLISECONDS)) {
                try {
                    return work.get();
                } finally {
                    places.release();
                }
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        throw new RefusedException(ErrorCode.OVERLOADED, busy + " Please try again shortly.");
    }
}
