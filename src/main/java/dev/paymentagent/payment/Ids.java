package dev.paymentagent.payment;

import java.time.Clock;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;

/** Makes ids that sort by time of creation and cannot be guessed. Each is a prefix and 26 characters of base 32. */
public class Ids {

    private static final String DIGITS = "0123456789abcdefghjkmnpqrstvwxyz";
    private static final int COUNTER_BITS = 15;

    private final Clock clock;
    private final RandomGenerator random;
    private final AtomicLong lastStamp = new AtomicLong();

    public Ids(Clock clock, RandomGenerator random) {
        this.clock = clock;
        this.random = random;
    }

    public String next(String prefix) {
        long now = clock.millis() << COUNTER_BITS;
        long stamp = lastStamp.updateAndGet(last -> Math.max(last + 1, now));
        return prefix + "_" + base32(stamp) + base32(random.nextLong());
    }

    /** The id of something that was made elsewhere. It is the same whenever, and on whichever replica, it is asked for. */
    public static String derived(String prefix, Instant createdAt, String foreignId) {
        return firstAt(prefix, createdAt)
                + base32(Long.parseUnsignedLong(Sha256.of(foreignId).substring(0, 16), 16));
    }

    /** Sorts before every id made at or after the instant, and after every earlier one. */
    public static String firstAt(String prefix, Instant instant) {
        return prefix + "_" + base32(Math.max(0, instant.toEpochMilli()) << COUNTER_BITS);
    }

    /** When an id was made. */
    public static Instant timeOf(String id) {
        long stamp = id.substring(id.indexOf('_') + 1)
                .chars()
                .limit(13)
                .mapToLong(DIGITS::indexOf)
                .reduce(0, (bits, digit) -> bits << 5 | digit);
        return Instant.ofEpochMilli(stamp >>> COUNTER_BITS);
    }

    /** Compares ids of any kinds. */
    public static boolean isLater(String id, String other) {
        return id.substring(id.indexOf('_')).compareTo(other.substring(other.indexOf('_'))) > 0;
    }

    public static boolean isId(String prefix, String text) {
        return text.matches(prefix + "_[" + DIGITS + "]{26}");
    }

    private static String base32(long bits) {
        char[] digits = new char[13];
        for (int i = 0; i < digits.length; i++) {
            digits[i] = DIGITS.charAt((int) (bits >>> (5 * (digits.length - 1 - i))) & 31);
        }
        return new String(digits);
    }
}
