package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.database.Columns;
import dev.paymentagent.database.Where;
import dev.paymentagent.json.EnumNames;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Says how much money each payment moved, and when. The totals, the list and the export all read it here, so they agree.
 *
 * <p>A payment moves its amount when it succeeds. What happens to that money later is a row of {@code payment_adjustments}.
 */
@Repository
public class Movements {

    /** Each is a sum over rows that have the columns {@code paid_minor} and {@code withdrawn_minor}. */
    public enum Figure {
        CHARGED("case when kind = 'charge' then paid_minor else 0 end"),
        REFUNDED("case when kind = 'refund' then paid_minor else 0 end"),
        DISPUTED("withdrawn_minor"),
        PAID_OUT(TO_PAYEE),
        RECEIVED("case when kind = 'charge' then paid_minor else -paid_minor end - withdrawn_minor - " + TO_PAYEE);

        private final String sql;

        Figure(String sql) {
            this.sql = sql;
        }
    }

    /** A row of totals. The parts of its group are in the order in which they were asked for. */
    public record Total(List<@Nullable String> group, Currency currency, MovedAmounts amounts, Instant lastMovedAt) {}

    /** A refund returns its share of the fee, rounded to the minor unit. A payee keeps what a dispute withdraws. */
    private static final String TO_PAYEE = """
            case when kind = 'charge' then
                case when destination is null then 0 else paid_minor - paid_minor / amount_minor * coalesce(fee_minor, 0) end
            when keeps_transfer = 1 then 0
            else coalesce((
                select cast(round(1.0 * paid_minor * coalesce(charge.fee_minor, 0) / charge.amount_minor) as bigint) - paid_minor
                from payments charge where charge.id = moved.refund_of and charge.destination is not null), 0)
            end""";

    private static final String OF_PAYMENT =
            "id, kind, caller, payee, customer, currency, amount_minor, destination, fee_minor, keeps_transfer, refund_of";

    /** A charge from elsewhere may be adopted months later, with its refunds and its disputes. They must not change a past month. */
    private static final String NOT_ADOPTED = """
            (origin is null or (origin = 'outside' and not exists (
                select 1 from payments charge where charge.id = payments.refund_of and charge.origin = 'adopted')))""";

    /** The provider's clock may date a payment a little before we ordered it. */
    private static final Duration CLOCK_SLACK = Duration.ofDays(1);

    private final JdbcClient jdbc;
    private final PaymentFinder finder;

    Movements(JdbcClient jdbc, PaymentFinder finder) {
        this.jdbc = jdbc;
        this.finder = finder;
    }

    /**
     * @param owners the callers whose payments count, or null for all
     * @param groups SQL over a payment's {@code caller}, {@code payee} and {@code customer}, and the time {@code moved_at}
     */
    public List<Total> totals(PaymentFilter filter, @Nullable List<String> owners, List<String> groups, int limit) {
        return add(
                filter,
                () -> filter.countsIn() == null
                        ? finder.conditions(filter, owners)
                        : narrow(finder.conditions(filter, owners), filter),
                groups,
                limit);
    }

    /** What each of these payments adds to the filter's totals, by its id. One that adds nothing is left out. */
    public Map<String, Total> of(List<Payment> payments, PaymentFilter filter) {
        List<String> ids = payments.stream().map(Payment::id).toList();
        return ids.isEmpty()
                ? Map.of()
                : add(filter, () -> new Where().andIn("id", ids), List.of("id"), ids.size()).stream()
                        .collect(Collectors.toMap(
                                total -> requireNonNull(total.group().get(0)), total -> total));
    }

    /** For a payment whose money moved and came back, so that its status is no longer succeeded. */
    void reverse(Payment payment, Instant paidAt, Instant at) {
        long amount = payment.terms().money().minorUnits();
        adjust(payment, paidAt, amount, 0);
        adjust(payment, at, -amount, 0);
    }

    boolean isAdjusted(Payment payment) {
        return jdbc.sql("select exists (select 1 from payment_adjustments where payment_id = ?)")
                .param(payment.id())
                .query(Boolean.class)
                .single();
    }

    /** @param minorUnits negative if a dispute has given money back */
    void withdraw(Payment charge, long minorUnits, Instant at) {
        adjust(charge, at, 0, minorUnits);
    }

    /** Keeps the payments that moved money in the filter's period, and that add to its figure. */
    static Where narrow(Where payments, PaymentFilter filter) {
        if (filter.byMovement()) {
            Where paid = during("settled_at", filter, new Where().andIf(true, "status = 'succeeded'"));
            Where adjusted = during("moved_at", filter, new Where());
            payments.andIf(true, NOT_ADOPTED)
                    .and(
                            "created_at < ?",
                            filter.movedTo() == null ? null : filter.movedTo().plus(CLOCK_SLACK))
                    .andAll(
                            "(" + paid.sql() + " or id in (select payment_id from payment_adjustments where "
                                    + adjusted.sql() + "))",
                            Stream.concat(paid.values().stream(), adjusted.values().stream())
                                    .toList());
        }
        if (filter.countsIn() != null) {
            Query own = rows(filter, "payments own", () -> new Where().andIf(true, "own.id = payments.id"));
            payments.andAll(
                    "exists (select 1 from (" + own.sql() + ") moved where " + filter.countsIn().sql + " <> 0)",
                    own.values());
        }
        return payments;
    }

    private record Query(String sql, List<Object> values) {}

    /** Without a period of movement, a payment is one row, as it stands now. */
    private static Query rows(PaymentFilter filter, String table, Supplier<Where> payments) {
        String select = "select " + OF_PAYMENT + ", %s as moved_at, %s as paid_minor, %s as withdrawn_minor from "
                + table + "%s where %s";
        Where paid = payments.get().andIf(true, "status = 'succeeded'");
        if (!filter.byMovement()) {
            String time = filter.settledFrom() != null || filter.settledTo() != null ? "settled_at" : "created_at";
            return new Query(select.formatted(time, "amount_minor", "disputed_minor", "", paid.sql()), paid.values());
        }
        during("settled_at", filter, paid);
        Where adjusted = during("moved_at", filter, payments.get());
        return new Query(
                select.formatted("settled_at", "amount_minor", "0", "", paid.sql())
                        + " union all "
                        + select.formatted(
                                "moved_at",
                                "paid_minor",
                                "withdrawn_minor",
                                " join payment_adjustments on payment_id = id",
                                adjusted.sql()),
                Stream.concat(paid.values().stream(), adjusted.values().stream())
                        .toList());
    }

    private List<Total> add(PaymentFilter filter, Supplier<Where> payments, List<String> groups, int limit) {
        Query rows = rows(filter, "payments", () -> payments.get().andIf(filter.byMovement(), NOT_ADOPTED));
        String keys = Stream.concat(groups.stream(), Stream.of("currency")).collect(joining(", "));
        String sums = Stream.of(Figure.values())
                .map(figure -> "sum(" + figure.sql + ") as " + EnumNames.of(figure))
                .collect(joining(", "));
        return jdbc.sql(
                        "select %s, %s, sum((%s) / amount_minor) as charges, max(moved_at) as last_at from (%s) moved group by %s limit %d"
                                .formatted(keys, sums, Figure.CHARGED.sql, rows.sql(), keys, limit))
                .params(rows.values())
                .query((row, n) -> map(row, groups.size()))
                .list();
    }

    private static Total map(ResultSet row, int groups) throws SQLException {
        List<@Nullable String> group = new ArrayList<>();
        for (int column = 1; column <= groups; column++) {
            group.add(row.getString(column));
        }
        Currency currency = Currency.getInstance(row.getString("currency"));
        int decimals = currency.getDefaultFractionDigits();
        BigDecimal received = BigDecimal.valueOf(row.getLong("received"), decimals);
        BigDecimal paidOut = BigDecimal.valueOf(row.getLong("paid_out"), decimals);
        MovedAmounts amounts = new MovedAmounts(
                row.getLong("charges"),
                BigDecimal.valueOf(row.getLong("charged"), decimals),
                BigDecimal.valueOf(row.getLong("refunded"), decimals),
                BigDecimal.valueOf(row.getLong("disputed"), decimals),
                received.add(paidOut),
                received,
                paidOut);
        return new Total(group, currency, amounts, Instant.ofEpochMilli(row.getLong("last_at")));
    }

    private static Where during(String time, PaymentFilter filter, Where where) {
        return where.and(time + " >= ?", filter.movedFrom()).and(time + " < ?", filter.movedTo());
    }

    private void adjust(Payment payment, Instant at, long paidMinor, long withdrawnMinor) {
        new Columns()
                .with("payment_id", payment.id())
                .with("moved_at", at)
                .with("paid_minor", paidMinor)
                .with("withdrawn_minor", withdrawnMinor)
                .insertInto(jdbc, "payment_adjustments", "")
                .update();
    }
}
