package dev.paymentagent.processing;

import java.time.Duration;
import java.time.Instant;

/** Spaces out a backlog. It starts at one payment a second, and speeds up with each that the provider takes. */
final class ReleasePace {

    /** Turns that nobody took are kept for this long, because the worker only looks for work now and then. */
    private static final Duration CATCH_UP = Duration.ofMillis(300);

    private final int mostPerSecond;
    private int perSecond = 1;
    private Instant nextTurn = Instant.EPOCH;

    ReleasePace(int mostPerSecond) {
        this.mostPerSecond = mostPerSecond;
    }

    synchronized boolean hasTurn(Instant now) {
        return !now.isBefore(nextTurn);
    }

    synchronized void takeTurn(Instant now) {
        Instant earliest = now.minus(CATCH_UP);
        nextTurn = (nextTurn.isAfter(earliest) ? nextTurn : earliest)
                .plus(Duration.ofSeconds(1).dividedBy(perSecond));
    }

    synchronized void speedUp() {
        perSecond = Math.min(mostPerSecond, perSecond + 1);
    }

    synchronized void startOver() {
        perSecond = 1;
    }
}
