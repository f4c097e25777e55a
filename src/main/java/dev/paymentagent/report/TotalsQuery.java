package dev.paymentagent.report;

import dev.paymentagent.calendar.CompanyCalendar;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.ledger.Movements;
import dev.paymentagent.ledger.PaymentFilter;
import dev.paymentagent.payment.InvalidInputException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Groups the totals, and puts them in order. */
@Service
class TotalsQuery {

    private static final Comparator<GroupTotal> BY_GROUP = Comparator.comparing(
                    GroupTotal::day, Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparing(GroupTotal::caller, Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparing(GroupTotal::payee, Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparing(GroupTotal::customer, Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparing(total -> total.currency().getCurrencyCode());

    private static final int MAX_GROUPS = 10_000;

    /** No charge that can be adopted is older. */
    private static final Instant EARLIEST = Instant.parse("2011-01-01T00:00:00Z");

    private final Movements movements;
    private final CompanyCalendar calendar;
    private final Clock clock;

    TotalsQuery(Movements movements, CompanyCalendar calendar, Clock clock) {
        this.movements = movements;
        this.calendar = calendar;
        this.clock = clock;
    }

    /** @param owners the callers whose payments count, or null for all */
    List<GroupTotal> totals(PaymentFilter filter, @Nullable List<String> owners, Set<GroupTotal.Grouping> by) {
        List<GroupTotal.Grouping> parts = List.copyOf(by);
        List<Movements.Total> totals = movements.totals(
                filter,
                owners,
                parts.stream()
                        .map(part -> part == GroupTotal.Grouping.DAY ? epochDay() : EnumNames.of(part))
                        .toList(),
                MAX_GROUPS + 1);
        if (totals.size() > MAX_GROUPS) {
            throw new InvalidInputException(
                    "These totals would have more than 10,000 rows. Choose a shorter period or fewer groups, or use the export.");
        }
        return totals.stream()
                .map(total -> named(total, parts))
                .sorted(BY_GROUP)
                .toList();
    }

    /** SQLite knows no time zones, so the expression lists the zone's offsets, the latest first. */
    private String epochDay() {
        ZoneRules rules = calendar.timeZone().getRules();
        StringBuilder offset = new StringBuilder("case");
        for (ZoneOffsetTransition change =
                        rules.previousTransition(clock.instant().plus(Duration.ofDays(1)));
                change != null && change.getInstant().isAfter(EARLIEST);
                change = rules.previousTransition(change.getInstant())) {
            offset.append(" when moved_at >= " + change.getInstant().toEpochMilli() + " then "
                    + change.getOffsetAfter().getTotalSeconds());
        }
        return "(moved_at / 1000 + " + offset + " when true then "
                + rules.getOffset(EARLIEST).getTotalSeconds() + " end) / 86400";
    }

    private static GroupTotal named(Movements.Total total, List<GroupTotal.Grouping> parts) {
        Function<GroupTotal.Grouping, @Nullable String> value =
                part -> parts.contains(part) ? total.group().get(parts.indexOf(part)) : null;
        String day = value.apply(GroupTotal.Grouping.DAY);
        return new GroupTotal(
                value.apply(GroupTotal.Grouping.CALLER),
                value.apply(GroupTotal.Grouping.PAYEE),
                value.apply(GroupTotal.Grouping.CUSTOMER),
                day == null ? null : LocalDate.ofEpochDay(Long.parseLong(day)),
                total.currency(),
                total.amounts());
    }
}
