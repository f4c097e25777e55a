package dev.paymentagent.calendar;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** @param timeZone the zone of reports, filters, daily limits, new budgets and the console */
@ConfigurationProperties("payments")
public record CompanyCalendar(
        @DefaultValue("UTC") ZoneId timeZone, @DefaultValue Scheduling schedule) {

    /** @param timeZone null unless the days in orders are read in another zone than the company's */
    public record Scheduling(@Nullable ZoneId timeZone) {}

    public CompanyCalendar {
        // A browser knows IANA names and plain offsets, but not Java's other spellings, such as "Z" and "UTC+2".
        if (!ZoneId.getAvailableZoneIds().contains(timeZone.getId())) {
            timeZone = timeZone.normalized().equals(ZoneOffset.UTC) ? ZoneId.of("UTC") : timeZone.normalized();
        }
    }

    /** The zone in which an order's "on Friday" is read. */
    public ZoneId zoneOfOrders() {
        return requireNonNullElse(schedule.timeZone(), timeZone);
    }

    public LocalDate dayOf(Instant instant) {
        return LocalDate.ofInstant(instant, timeZone);
    }

    public Instant startOf(LocalDate day) {
        return day.atStartOfDay(timeZone).toInstant();
    }
}
