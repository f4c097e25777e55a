package dev.paymentagent.bank;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.temporal.TemporalAdjusters;
import java.util.Set;
import java.util.stream.Stream;

/** The days on which euro payments settle, by the calendar of the TARGET system. */
final class BusinessDays {
    private static final Set<MonthDay> HOLIDAYS =
            Set.of(MonthDay.of(1, 1), MonthDay.of(5, 1), MonthDay.of(12, 25), MonthDay.of(12, 26));

    private BusinessDays() {}

    /** With a count of 0, this is the day itself or else the next business day. */
    static LocalDate after(LocalDate day, int count) {
        return Stream.iterate(day, next -> next.plusDays(1))
                .filter(BusinessDays::isOne)
                .skip(count)
                .findFirst()
                .orElseThrow();
    }

    private static boolean isOne(LocalDate day) {
        LocalDate easter = easter(day.getYear());
        return day.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) < 0
                && !HOLIDAYS.contains(MonthDay.from(day))
                && !day.equals(easter.minusDays(2))
                && !day.equals(easter.plusDays(1));
    }

    /** Gauss's rule: the first Sunday after the church's first full moon of spring. */
    private static LocalDate easter(int year) {
        int century = year / 100;
        int daysToFullMoon = (19 * (year % 19) + 15 + century - century / 4 - (13 + 8 * century) / 25) % 30;
        boolean oneDayEarlier = daysToFullMoon == 29 || (daysToFullMoon == 28 && year % 19 > 10);
        return LocalDate.of(year, 3, 21)
                .plusDays(daysToFullMoon - (oneDayEarlier ? 1 : 0))
                .with(TemporalAdjusters.next(DayOfWeek.SUNDAY));
    }
}
