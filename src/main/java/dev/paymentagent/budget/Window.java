package dev.paymentagent.budget;

import dev.paymentagent.json.EnumNames;
import dev.paymentagent.json.IsoDurations;
import dev.paymentagent.payment.InvalidInputException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.TemporalAdjusters;
import java.util.Optional;

/** The span of time that a budget covers. Usage is stored by period, and a window is the sum of its periods. */
sealed interface Window {

    String RULE =
            "window must be day, week, month, total, or an ISO 8601 duration from PT1S to P366D, such as PT1H or P30D";

    /** The start of the period in which a payment made at this instant is counted. */
    Instant periodOf(Instant instant, ZoneId zone);

    /** The start of the first period that still counts at this instant. */
    Instant startAt(Instant now, ZoneId zone);

    /** When the whole budget is available again. A rolling or total window has no such time. */
    Optional<Instant> resetAfter(Instant now, ZoneId zone);

    /** The window as the API and the database write it. */
    String text();

    static Window parse(String text) {
        for (Calendar calendar : Calendar.values()) {
            if (calendar.name().equalsIgnoreCase(text)) {
                return calendar;
            }
        }
        return new Rolling(IsoDurations.parse(text).orElseThrow(() -> new InvalidInputException(RULE)));
    }

    /** A week starts on Monday. */
    enum Calendar implements Window {
        DAY,
        WEEK,
        MONTH,
        TOTAL;

        @Override
        public Instant periodOf(Instant instant, ZoneId zone) {
            return this == TOTAL
                    ? Instant.EPOCH
                    : firstDay(instant, zone).atStartOfDay(zone).toInstant();
        }

        @Override
        public Instant startAt(Instant now, ZoneId zone) {
            return periodOf(now, zone);
        }

        @Override
        public Optional<Instant> resetAfter(Instant now, ZoneId zone) {
            LocalDate first = firstDay(now, zone);
            Optional<LocalDate> next = switch (this) {
                case DAY -> Optional.of(first.plusDays(1));
                case WEEK -> Optional.of(first.plusWeeks(1));
                case MONTH -> Optional.of(first.plusMonths(1));
                case TOTAL -> Optional.empty();
            };
            return next.map(day -> day.atStartOfDay(zone).toInstant());
        }

        @Override
        public String text() {
            return EnumNames.of(this);
        }

        private LocalDate firstDay(Instant instant, ZoneId zone) {
            LocalDate day = LocalDate.ofInstant(instant, zone);
            return switch (this) {
                case DAY, TOTAL -> day;
                case WEEK -> day.with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY));
                case MONTH -> day.withDayOfMonth(1);
            };
        }
    }

    /** A payment counts for the whole length, and for at most a thousandth of it longer. */
    record Rolling(Duration length) implements Window {

        private static final int PERIODS = 1000;

        public Rolling {
            if (length.compareTo(Duration.ofSeconds(1)) < 0 || length.compareTo(Duration.ofDays(366)) > 0) {
                throw new InvalidInputException(RULE);
            }
        }

        @Override
        public Instant periodOf(Instant instant, ZoneId zone) {
            return Instant.ofEpochMilli(Math.floorDiv(instant.toEpochMilli(), periodMillis()) * periodMillis());
        }

        @Override
        public Instant startAt(Instant now, ZoneId zone) {
            return periodOf(now.minus(length), zone);
        }

        @Override
        public Optional<Instant> resetAfter(Instant now, ZoneId zone) {
            return Optional.empty();
        }

        @Override
        public String text() {
            return IsoDurations.format(length);
        }

        long periodMillis() {
            return length.toMillis() / PERIODS;
        }
    }
}
