package dev.paymentagent.budget;

import dev.paymentagent.calendar.CompanyCalendar;
import dev.paymentagent.database.Locks;
import dev.paymentagent.database.Rows;
import dev.paymentagent.database.Transactions;
import java.time.Clock;
import java.time.Duration;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Counts today's payments again when the company's time zone has changed. Otherwise each daily limit would start from zero. */
@Component
class DailyTotalsRecount implements InitializingBean {

    private static final String RECENT =
            " from budget_usage where usage_id like 'per!_day %' escape '!' and period_start > ?";

    private final JdbcClient jdbc;
    private final Transactions transactions;
    private final Locks locks;
    private final CompanyCalendar calendar;
    private final Clock clock;

    DailyTotalsRecount(JdbcClient jdbc, Transactions transactions, Locks locks, CompanyCalendar calendar, Clock clock) {
        this.jdbc = jdbc;
        this.transactions = transactions;
        this.locks = locks;
        this.calendar = calendar;
        this.clock = clock;
    }

    @Override
    public void afterPropertiesSet() {
        long since = clock.instant().minus(Duration.ofDays(2)).toEpochMilli();
        boolean ofAnotherZone = jdbc
                .sql("select distinct period_start" + RECENT)
                .param(since)
                .query((row, n) -> Rows.instant(row, "period_start"))
                .list()
                .stream()
                .anyMatch(start -> !start.equals(calendar.startOf(calendar.dayOf(start))));
        if (ofAnotherZone) {
            transactions.run(() -> {
                locks.exclusive(BudgetMeter.DEFINITIONS_LOCK);
                jdbc.sql("delete" + RECENT).param(since).update();
                jdbc.sql("""
                        insert into budget_usage (usage_id, spender, holder, period_start, amount_minor, payments)
                        select 'per_day ' || kind || ' ' || currency, '', caller, :today, sum(amount_minor), 0 from payments
                        where origin is null and status in ('pending', 'succeeded') and counted_at >= :today
                        group by kind, currency, caller""")
                        .param(
                                "today",
                                calendar.startOf(calendar.dayOf(clock.instant()))
                                        .toEpochMilli())
                        .update();
            });
        }
    }
}
