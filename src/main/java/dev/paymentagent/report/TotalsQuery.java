package dev.paymentagent.report;

import dev.paymentagent.ledger.PaymentFilter;
import dev.paymentagent.ledger.PaymentFinder;
import dev.paymentagent.payment.InvalidInputException;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.Currency;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Adds up succeeded payments. A refund counts in its own group, so a later refund never changes a month that is closed. */
@Repository
class TotalsQuery {

    private static final Comparator<GroupTotal> BY_GROUP = Comparator.comparing(
                    GroupTotal::day, Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparing(GroupTotal::caller, Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparing(GroupTotal::payee, Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparing(GroupTotal::customer, Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparing(total -> total.currency().getCurrencyCode());

    private static final int MAX_GROUPS = 10_000;

    private static final String SUMS = """
        currency, sum(case when kind = 'charge' then 1 else 0 end) as charges,
        sum(case when kind = 'charge' then amount_minor else 0 end) as charged,
        sum(case when kind = 'refund' then amount_minor else 0 end) as refunded,
        sum(disputed_minor) as disputed from payments""";

    private final JdbcClient jdbc;
    private final PaymentFinder finder;

    TotalsQuery(JdbcClient jdbc, PaymentFinder finder) {
        this.jdbc = jdbc;
        this.finder = finder;
    }

    /** @param owners the callers whose payments count, or null for all */
    List<GroupTotal> totals(PaymentFilter filter, @Nullable List<String> owners, Set<GroupTotal.Grouping> by) {
        String time = filter.settledFrom() != null || filter.settledTo() != null ? "settled_at" : "created_at";

        String select = "select %s as group_caller, %s as group_payee, %s as group_customer, %s as group_day, %s"
                .formatted(
                        by.contains(GroupTotal.Grouping.CALLER) ? "caller" : "cast(null as text)",
                        by.contains(GroupTotal.Grouping.PAYEE) ? "payee" : "cast(null as text)",
                        by.contains(GroupTotal.Grouping.CUSTOMER) ? "customer" : "cast(null as text)",
                        by.contains(GroupTotal.Grouping.DAY) ? time + " / 86400000" : "cast(null as bigint)",
                        SUMS);
        List<GroupTotal> totals = finder.conditions(filter, owners)
                .andIf(true, "status = 'succeeded'")
                .select(jdbc, select, "group by 1, 2, 3, 4, currency limit " + (MAX_GROUPS + 1))
                .query(TotalsQuery::map)
                .list();
        if (totals.size() > MAX_GROUPS) {
            throw new InvalidInputException(
                    "These totals would have more than 10,000 rows. Choose a shorter period or fewer groups, or use the export.");
        }
        return totals.stream().sorted(BY_GROUP).toList();
    }

    private static GroupTotal map(ResultSet row, int number) throws SQLException {
        Currency currency = Currency.getInstance(row.getString("currency"));
        BigDecimal charged = amount(row, "charged", currency);
        BigDecimal refunded = amount(row, "refunded", currency);
        BigDecimal disputed = amount(row, "disputed", currency);
        return new GroupTotal(
                row.getString("group_caller"),
                row.getString("group_payee"),
                row.getString("group_customer"),
                row.getObject("group_day") == null ? null : LocalDate.ofEpochDay(row.getLong("group_day")),
                currency,
                row.getLong("charges"),
                charged,
                refunded,
                disputed,
                charged.subtract(refunded).subtract(disputed));
    }

    private static BigDecimal amount(ResultSet row, String column, Currency currency) throws SQLException {
        return BigDecimal.valueOf(row.getLong(column), currency.getDefaultFractionDigits());
    }
}
