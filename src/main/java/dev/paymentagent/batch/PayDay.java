package dev.paymentagent.batch;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.PayTime;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a row's pay_at: a time with its offset, or a day as a spreadsheet writes it. */
final class PayDay {
    private static final String MIDNIGHT = "(?:[ T]0?0:00(?::00)?)?";
    private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})[-/.](\\d\\d?)[-/.](\\d\\d?)" + MIDNIGHT);
    private static final Pattern YEAR_LAST =
            Pattern.compile("(\\d\\d?)([-/.]) ?(\\d\\d?)\\2 ?(?:20)?(\\d\\d)" + MIDNIGHT);

    private PayDay() {}

    /** Null for today, which means as soon as it is approved. */
    static @Nullable Instant read(String text, ZonedDateTime now) {
        try {
            LocalDate day = dayIn(text);
            if (day == null) {
                return OffsetDateTime.parse(text).toInstant();
            }
            return day.equals(now.toLocalDate())
                    ? null
                    : PayTime.on(day, now.getZone()).toInstant();
        } catch (DateTimeException unreadable) {
            throw new InvalidInputException(
                    "pay_at must be a day such as 2027-03-02 or 2.3.2027, or a time such as 2027-03-02T09:00:00Z");
        }
    }

    /** With dots, the day comes first. With slashes or hyphens, countries differ. */
    private static @Nullable LocalDate dayIn(String text) {
        Matcher iso = YEAR_FIRST.matcher(text);
        if (iso.matches()) {
            return LocalDate.of(
                    Integer.parseInt(iso.group(1)), Integer.parseInt(iso.group(2)), Integer.parseInt(iso.group(3)));
        }
        Matcher local = YEAR_LAST.matcher(text);
        if (!local.matches()) {
            return null;
        }
        int first = Integer.parseInt(local.group(1));
        int second = Integer.parseInt(local.group(3));
        int year = 2000 + Integer.parseInt(local.group(4));
        if (local.group(2).equals(".") || first > 12 || first == second) {
            return LocalDate.of(year, second, first);
        }
        if (second <= 12) {
            throw new InvalidInputException("pay_at could have its day or its month first. Write it as year-month-day");
        }
        return LocalDate.of(year, first, second);
    }
}
