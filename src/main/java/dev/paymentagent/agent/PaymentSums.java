package dev.paymentagent.agent;

import dev.paymentagent.calendar.CompanyCalendar;
import dev.paymentagent.database.Where;
import dev.paymentagent.decision.Lookups;
import dev.paymentagent.language.TotalsQuestion;
import java.math.BigDecimal;
import java.time.Clock;
import java.util.Currency;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Adds up charges, for a question such as "How much did we pay Acme this month?". */
@Repository
class PaymentSums {

    private final JdbcClient jdbc;
    private final Clock clock;
    private final CompanyCalendar calendar;

    PaymentSums(JdbcClient jdbc, Clock clock, CompanyCalendar calendar) {
        this.jdbc = jdbc;
        this.clock = clock;
        this.calendar = calendar;
    }

    /** A charge counts on the day when it was ordered. */
    public Lookups.Sums of(String caller, Lookups.Totals wanted) {
        TotalsQuestion.Days days = wanted.period().isEmpty()
                ? null
                : TotalsQuestion.daysOf(wanted.period(), calendar.dayOf(clock.instant()));
        List<Lookups.Sum> sums = new Where()
                .and("caller = ?", caller)
                .and("payee = ?", wanted.payeeId())
                .and("created_at >= ?", days == null ? null : calendar.startOf(days.from()))
                .and("created_at < ?", days == null ? null : calendar.startOf(days.until()))
                .andIf(true, "kind = 'charge' and status in ('succeeded', 'pending')")
                .select(jdbc, """
                        select currency, sum(refunded_minor) as refunded,
                          sum(case when status = 'succeeded' then 1 else 0 end) as charges,
                          sum(case when status = 'succeeded' then amount_minor else 0 end) as paid,
                          sum(case when status = 'pending' then amount_minor else 0 end) as pending
                        from payments""", "group by currency order by currency")
                .query((row, n) -> {
                    Currency currency = Currency.getInstance(row.getString("currency"));
                    int decimals = currency.getDefaultFractionDigits();
                    return new Lookups.Sum(
                            currency,
                            BigDecimal.valueOf(row.getLong("paid"), decimals),
                            row.getLong("charges"),
                            BigDecimal.valueOf(row.getLong("refunded"), decimals),
                            BigDecimal.valueOf(row.getLong("pending"), decimals));
                })
                .list();
        return new Lookups.Sums(
                days == null ? null : days.from(),
                days == null ? null : days.until().minusDays(1),
                sums,
                calendar.timeZone().getId());
    }
}
