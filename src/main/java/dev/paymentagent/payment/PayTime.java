package dev.paymentagent.payment;

import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;

/** The time at which a payment is sent if only its day is given. */
public final class PayTime {
    private static final LocalTime MORNING = LocalTime.of(9, 0);

    private PayTime() {}

    public static ZonedDateTime on(LocalDate day, ZoneId zone) {
        return day.atTime(MORNING).atZone(zone);
    }
}
