package dev.paymentagent.budget;

import dev.paymentagent.database.Rows;
import dev.paymentagent.database.Where;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.Money;
import java.time.Instant;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads past payments as budgets see them. */
@Repository
class SpendingHistory {

    private static final String HOLDS_AMOUNT = "status in ('pending', 'succeeded')";

    private final JdbcClient jdbc;

    SpendingHistory(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** The id of the payment that comes {@code count} payments after another, if there are so many. */
    Optional<String> idAfter(String id, int count) {
        return jdbc.sql("select id from payments where id > ? order by id limit 1 offset ?")
                .params(id, count - 1)
                .query(String.class)
                .optional();
    }

    String newestId() {
        return jdbc.sql("select coalesce(max(id), '') from payments")
                .query(String.class)
                .single();
    }

    /**
     * Adds a range of payments to a draft's totals, as {@link BudgetMeter} would have. The range needs both ends, or SQLite reads
     * every payment.
     */
    void count(SpendingBudget draft, String after, String last, Instant now) {
        for (String spender : draft.isShared() ? List.of("''", "caller") : List.of("''")) {
            Supplier<Where> range = () -> covered(draft).and("id > ?", after).and("id <= ?", last);
            add(
                    draft,
                    spender,
                    "counted_at",
                    "sum(amount_minor), 0",
                    range.get().andIf(true, HOLDS_AMOUNT),
                    now);
            add(draft, spender, "admitted_at", "0, count(*)", range.get(), now);
        }
    }

    /** The latest payments that the budget covers, newest first. */
    List<Spend> latest(SpendingBudget budget, int limit) {
        return covered(budget)
                .andIf(true, "admitted_at is not null")
                .select(
                        jdbc,
                        "select id, caller, customer, payee, currency, case when %1$s then amount_minor else 0 end as amount, case when %1$s then counted_at else admitted_at end as spent_at from payments"
                                .formatted(HOLDS_AMOUNT),
                        "order by id desc limit " + limit)
                .query((row, n) -> new Spend(
                        row.getString("id"),
                        row.getString("caller"),
                        row.getString("customer"),
                        row.getString("payee"),
                        budget.kind(),
                        Money.ofMinor(row.getLong("amount"), Currency.getInstance(row.getString("currency"))),
                        1,
                        Rows.instant(row, "spent_at")))
                .list();
    }

    private void add(SpendingBudget draft, String spender, String time, String sums, Where payments, Instant now) {
        long start = draft.startAt(now).toEpochMilli();
        String holder = draft.each() == null ? "''" : "coalesce(" + EnumNames.of(draft.each()) + ", '')";
        String period = draft.window() instanceof Window.Rolling rolling
                ? time + " / " + rolling.periodMillis() + " * " + rolling.periodMillis()
                : String.valueOf(start);
        String insert = """
                insert into budget_usage (usage_id, spender, holder, period_start, amount_minor, payments)
                select usage_id, %s, %s, %s, %s from payments, (select usage_id from budgets) drafts""".formatted(spender, holder, period, sums);
        payments.and(time + " >= ?", start)
                .and("usage_id = ?", draft.usageId())
                .select(jdbc, insert, """
                group by 1, 2, 3, 4 on conflict (usage_id, spender, holder, period_start) do update
                set amount_minor = budget_usage.amount_minor + excluded.amount_minor,
                    payments = budget_usage.payments + excluded.payments""")
                .update();
    }

    private static Where covered(SpendingBudget budget) {
        return new Where()
                .andIf(true, "origin is null")
                .and("kind = ?", budget.kind())
                .and(
                        "currency = ?",
                        budget.currency() == null ? null : budget.currency().getCurrencyCode())
                .andIn("caller", budget.callers())
                .andIn("payee", budget.payees());
    }
}
