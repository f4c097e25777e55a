package dev.paymentagent.provider.stripe;

import dev.paymentagent.remote.Deadline;
import java.time.Duration;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Slows all requests down once Stripe starts to rate-limit them. Accounts have different limits, so the rate adapts: it
 * stays a little above the most that Stripe has recently accepted in one second.
 *
 * <p>The request with the nearest deadline goes first. A created payment is therefore confirmed before a newer one is
 * created, and a burst that is too large still completes as many payments as it can.
 */
final class RequestPacer {

    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final long RECENT = 5 * SECOND;
    /** The rate changes as replies arrive, so the first waiter checks it again this often. */
    private static final long LONGEST_SLEEP = SECOND / 20;

    private static final double SLOWEST_PER_SECOND = 5;

    private record Waiter(long deadlineNanos, long number, Condition turn) {}

    private final ReentrantLock lock = new ReentrantLock();
    private final NavigableSet<Waiter> queue =
            new TreeSet<>(Comparator.comparingLong(Waiter::deadlineNanos).thenComparingLong(Waiter::number));
    /** How many requests Stripe accepted in each of the last three seconds. */
    private final TreeMap<Long, Integer> acceptedBySecond = new TreeMap<>();

    private final double maxPerSecond;
    private long waiters;
    private boolean adapting;
    private long lastSent = System.nanoTime() - RECENT;
    private long lastRateLimited = lastSent;
    private long lastAccepted = lastSent;
    private long lastWait = lastSent;

    /** @param maxPerSecond a fixed cap on the rate, or 0 for none */
    RequestPacer(double maxPerSecond) {
        this.maxPerSecond = maxPerSecond == 0 ? Double.POSITIVE_INFINITY : maxPerSecond;
    }

    /** Waits until the request may be sent. Returns false if that would leave less than {@code reserve} for the reply. */
    boolean awaitTurn(Deadline deadline, Duration reserve) {
        lock.lock();
        // The adapted rate is dropped once the queue is empty and the rate limiting has stopped.
        adapting &= !queue.isEmpty() || System.nanoTime() - lastRateLimited < RECENT;
        Waiter waiter = new Waiter(deadline.atNanos(), waiters++, lock.newCondition());
        queue.add(waiter);
        try {
            while (!takeTurn(waiter)) {
                long waitLeft = deadline.left().minus(reserve).toNanos();
                lastWait = System.nanoTime();
                if (waitLeft <= 0) {
                    return false;
                }
                long untilTurn = waiter.equals(queue.first())
                        ? Math.min(LONGEST_SLEEP, lastSent + interval() - System.nanoTime())
                        : waitLeft;
                waiter.turn().awaitNanos(Math.min(waitLeft, untilTurn));
            }
            return true;
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            queue.remove(waiter);
            if (!queue.isEmpty()) {
                queue.first().turn().signal();
            }
            lock.unlock();
        }
    }

    /** Records any reply other than a rate limit. */
    void accepted() {
        lock.lock();
        try {
            lastAccepted = System.nanoTime();
            acceptedBySecond.merge(Math.floorDiv(lastAccepted, SECOND), 1, Integer::sum);
            forgetOldCounts();
        } finally {
            lock.unlock();
        }
    }

    void rateLimited() {
        lock.lock();
        try {
            lastRateLimited = System.nanoTime();
            adapting = true;
        } finally {
            lock.unlock();
        }
    }

    /** Whether requests have recently waited here while Stripe itself kept answering. */
    boolean isDelayingRequests() {
        lock.lock();
        try {
            long now = System.nanoTime();
            return now - lastWait < RECENT && now - lastAccepted < RECENT;
        } finally {
            lock.unlock();
        }
    }

    private boolean takeTurn(Waiter waiter) {
        long now = System.nanoTime();
        long interval = interval();
        if (!waiter.equals(queue.first()) || now - lastSent < interval) {
            return false;
        }
        // A thread that wakes a little late does not delay the next one.
        lastSent = Math.max(lastSent + interval, now - Math.min(interval / 2, LONGEST_SLEEP));
        return true;
    }

    private long interval() {
        return (long) (SECOND / Math.min(maxPerSecond, adapting ? adaptedPerSecond() : Double.POSITIVE_INFINITY));
    }

    /** Stays just above Stripe's limit while it is rate-limiting, and grows quickly afterwards. */
    private double adaptedPerSecond() {
        forgetOldCounts();
        int best = acceptedBySecond.values().stream().max(Integer::compare).orElse(0);
        double growth = System.nanoTime() - lastRateLimited < SECOND ? 1.15 : 1.5;
        return Math.max(SLOWEST_PER_SECOND, best * growth + 1);
    }

    private void forgetOldCounts() {
        acceptedBySecond.headMap(Math.floorDiv(System.nanoTime(), SECOND) - 2).clear();
    }
}
