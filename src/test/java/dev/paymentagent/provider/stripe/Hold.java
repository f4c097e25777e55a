package dev.paymentagent.provider.stripe;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Stops one request at a chosen point until the test releases it. It goes on even if its sender has given up. */
public final class Hold implements Fault {

    private enum Point {
        IN_TRANSIT,
        WHILE_RUNNING,
        AFTER_COMMIT
    }

    private final Point point;
    private final CountDownLatch arrived = new CountDownLatch(1);
    private final CountDownLatch released = new CountDownLatch(1);
    private final CountDownLatch finished = new CountDownLatch(1);

    private Hold(Point point) {
        this.point = point;
    }

    /** Stripe has not seen it yet. */
    public static Hold inTransit() {
        return new Hold(Point.IN_TRANSIT);
    }

    /** Its key is in use, so a copy gets 409, but no money has moved yet. */
    public static Hold whileRunning() {
        return new Hold(Point.WHILE_RUNNING);
    }

    /** The books are written, and only the reply waits. */
    public static Hold afterCommit() {
        return new Hold(Point.AFTER_COMMIT);
    }

    public void awaitArrival() {
        await(arrived);
    }

    /** Returns once the request has had its effect on the books. */
    public void release() {
        released.countDown();
        await(finished);
    }

    @Override
    public FakeReply apply(Call call) {
        try {
            pauseAt(Point.IN_TRANSIT);
            FakeReply reply = call.once(() -> {
                pauseAt(Point.WHILE_RUNNING);
                return call.execute();
            });
            pauseAt(Point.AFTER_COMMIT);
            return reply;
        } finally {
            finished.countDown();
        }
    }

    private void pauseAt(Point here) {
        if (here == point) {
            arrived.countDown();
            await(released);
        }
    }

    private static void await(CountDownLatch latch) {
        try {
            if (!latch.await(2, TimeUnit.MINUTES)) {
                throw new IllegalStateException("A held request never arrived, or was never released");
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }
}
