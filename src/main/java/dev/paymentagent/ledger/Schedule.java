package dev.paymentagent.ledger;

import dev.paymentagent.json.IsoDurations;
import dev.paymentagent.payment.Durations;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Movement;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * The times of a payment that was ordered with {@code pay_at} or {@code wait_up_to}.
 *
 * @param sendBy when it ends unpaid, if it has not been sent
 * @param dueAt when it is next tried. It is set only while the payment is scheduled
 * @param releasedAt when it last left the schedule to be sent
 * @param generation see {@link Movement#generation}
 */
public record Schedule(
        @Nullable Instant payAt,
        Duration waitUpTo,
        Instant sendBy,
        @Nullable Instant dueAt,
        @Nullable Instant releasedAt,
        int generation) {

    private static final Duration LONGEST_WAIT = Duration.ofDays(30);
    private static final Duration FURTHEST_AHEAD = Duration.ofDays(366);
    /** The caller's clock may be behind ours. */
    private static final Duration CLOCK_SLACK = Duration.ofMinutes(5);

    public static Duration parseWait(String text) {
        return IsoDurations.parse(text)
                .filter(wait -> wait.toSeconds() >= 1 && wait.compareTo(LONGEST_WAIT) <= 0)
                .orElseThrow(() -> new InvalidInputException(
                        "wait_up_to must be an ISO 8601 duration from PT1S to P30D, such as PT2H"));
    }

    /** A time in the past is more likely a mistake, such as last year's date, than an order to pay now. */
    public static void requireAhead(@Nullable Instant payAt, Instant now) {
        if (payAt != null && payAt.isBefore(now.minus(CLOCK_SLACK))) {
            throw new InvalidInputException("pay_at is in the past: it is now " + now.truncatedTo(ChronoUnit.SECONDS)
                    + ". Leave it out to pay now.");
        }
        if (payAt != null && payAt.isAfter(now.plus(FURTHEST_AHEAD))) {
            throw new InvalidInputException("pay_at must be at most 366 days ahead");
        }
    }

    /** The wait runs from {@code payAt}, or from now if that is later. */
    static Schedule starting(Instant now, @Nullable Instant payAt, Duration waitUpTo) {
        Instant first = payAt != null && payAt.isAfter(now) ? payAt : now;
        return new Schedule(payAt, waitUpTo, first.plus(waitUpTo), null, null, 0);
    }

    /** The earliest time at which it may be sent. */
    Instant start() {
        return sendBy.minus(waitUpTo);
    }

    /** Whether it has a time and has not been tried yet. */
    public boolean waitsForItsTime() {
        return payAt != null && releasedAt == null;
    }

    boolean ranOutAt(Instant now) {
        return !now.isBefore(sendBy);
    }

    Instant nextTryAfter(Instant now) {
        return now.plus(Durations.backOff(start(), now));
    }
}
