package dev.paymentagent.security;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;

/** Limits how many log entries all requests with no valid key can cause in a minute, whichever library writes them. */
final class AnonymousLogFilter extends TurboFilter implements AutoCloseable {

    static final int ENTRIES_A_MINUTE = 10;

    private static final ThreadLocal<Boolean> SERVING = ThreadLocal.withInitial(() -> false);

    private final Clock clock;
    private long minute;
    private int entries;

    AnonymousLogFilter(Clock clock) {
        this.clock = clock;
    }

    void install() {
        if (LoggerFactory.getILoggerFactory() instanceof LoggerContext logback) {
            logback.addTurboFilter(this);
        }
    }

    @Override
    public void close() {
        if (LoggerFactory.getILoggerFactory() instanceof LoggerContext logback) {
            logback.getTurboFilterList().remove(this);
        }
    }

    /** Marks this thread as serving such a request, until {@link #leave}. */
    void enter() {
        SERVING.set(true);
    }

    void leave() {
        SERVING.remove();
    }

    @Override
    public FilterReply decide(
            @Nullable Marker marker,
            Logger logger,
            Level level,
            @Nullable String format,
            Object @Nullable [] arguments,
            @Nullable Throwable cause) {
        // With no format, a library is only asking whether the level is on.
        boolean wouldBeWritten = format != null && level.isGreaterOrEqual(logger.getEffectiveLevel());
        return wouldBeWritten && SERVING.get() && !takeEntry() ? FilterReply.DENY : FilterReply.NEUTRAL;
    }

    private synchronized boolean takeEntry() {
        long now = clock.millis() / 60_000;
        if (now != minute) {
            minute = now;
            entries = 0;
        }
        entries = Math.min(entries + 1, ENTRIES_A_MINUTE + 1);
        return entries <= ENTRIES_A_MINUTE;
    }
}
