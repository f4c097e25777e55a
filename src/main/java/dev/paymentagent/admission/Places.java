package dev.paymentagent.admission;

import static java.util.Objects.requireNonNull;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/**
 * A limited number of places. While several callers use them, the last tenth is kept for those that hold less than an equal
 * share. A caller that is alone may take them all.
 */
final class Places {
    /** A refused caller counts too, so that its retry finds a place. */
    private static final Duration REMEMBERED = Duration.ofMinutes(1);

    private static final class Holder {
        private int places;
        private Instant lastAsked = Instant.EPOCH;
    }

    private final Map<String, Holder> holders = new HashMap<>();
    private final Clock clock;
    private int taken;

    Places(Clock clock) {
        this.clock = clock;
    }

    synchronized boolean tryEnter(String caller, int limit) {
        Holder holder = holders.computeIfAbsent(caller, name -> new Holder());
        holder.lastAsked = clock.instant();
        if (taken >= limit || (taken >= limit - limit / 10 && holder.places >= limit / recentCallers())) {
            return false;
        }
        holder.places++;
        taken++;
        return true;
    }

    public synchronized void leave(String caller) {
        requireNonNull(holders.get(caller)).places--;
        taken--;
    }

    synchronized int taken() {
        return taken;
    }

    private int recentCallers() {
        Instant since = clock.instant().minus(REMEMBERED);
        holders.values().removeIf(holder -> holder.places == 0 && holder.lastAsked.isBefore(since));
        return holders.size();
    }
}
