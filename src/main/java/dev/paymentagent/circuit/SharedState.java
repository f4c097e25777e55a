package dev.paymentagent.circuit;

import java.time.Duration;

/**
 * A circuit's state, as its row stores it. An expiry is never written, because every replica can work it out.
 *
 * @param sinceMillis when it closed or was forced open; otherwise when the last cooldown began
 * @param untilMillis the end of the cooldown when OPEN, and of the lease during a TRIAL
 */
record SharedState(Phase phase, long sinceMillis, long untilMillis, int failures) {

    enum Phase {
        CLOSED,
        OPEN,
        TRIAL,
        FORCED
    }

    static SharedState closed(long nowMillis) {
        return new SharedState(Phase.CLOSED, nowMillis, 0, 0);
    }

    static SharedState open(long nowMillis, Duration cooldown, int failures) {
        return new SharedState(Phase.OPEN, nowMillis, nowMillis + cooldown.toMillis(), failures);
    }

    SharedState forced(long nowMillis) {
        return new SharedState(Phase.FORCED, nowMillis, 0, failures);
    }

    SharedState trial(long leaseEndMillis) {
        return new SharedState(Phase.TRIAL, sinceMillis, leaseEndMillis, failures);
    }

    boolean is(Phase other) {
        return phase == other;
    }

    boolean isReadyForTrial(long nowMillis) {
        return is(Phase.OPEN) && nowMillis >= untilMillis;
    }

    /** A trial whose lease has expired has failed. */
    SharedState at(long nowMillis, Duration cooldown) {
        return is(Phase.TRIAL) && nowMillis >= untilMillis ? open(untilMillis, cooldown, failures + 1) : this;
    }
}
