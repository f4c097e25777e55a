package dev.paymentagent.budget;

import dev.paymentagent.payment.Money;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.database.Rows;
import dev.paymentagent.support.database.Where;
import java.time.Instant;
import java.util.Currency;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads past payments as budgets see them: those that are pending or have succeeded. */
@Repository
class SpendingHistory {

    record PastPayment(String id, Spend spend) {}

    /** A held payment counts from its approval, and a scheduled one from its release. */
    private static final String COUNTED_AT =
            "coalesce(released_at, case when hold_reason is not null then reviewed_at end, created_at)";

    private final JdbcClient jdbc;

    SpendingHistory(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Fills a saved budget's usage from the payments in its present window, as {@link Window#periodOf} would. */
    void recount(SpendingBudget budget, Instant now) {
        Instant start = budget.startAt(now);
        String holder = budget.each() == null ? "''" : "coalesce(" + EnumNames.of(budget.each()) + ", '')";
        String period = budget.window() instanceof Window.Rolling rolling
                ? COUNTED_AT + " / " + rolling.periodMillis() + " * " + rolling.periodMillis()
                : String.valueOf(start.toEpochMilli());
        String insert = """
                insert into budget_usage (budget_id, holder, period_start, amount_minor, payments)
                select budget_id, %s, %s, sum(amount_minor), count(*)
                from payments, (select id as budget_id from budgets) saved""".formatted(holder, period);
        covered(budget, start)
                .and("budget_id = ?", budget.id())
                .select(jdbc, insert, "group by 1, 2, 3")
                .update();
    }

    /** The latest payments that the budget covers, newest first. */
    List<PastPayment> latest(SpendingBudget budget, int limit) {
        return covered(budget, Instant.EPOCH)
                .select(
                        jdbc,
                        "select id, caller, payee, amount_minor, currency, " + COUNTED_AT
                                + " as counted_at from payments",
                        "order by id desc limit " + limit)
                .query((row, n) -> new PastPayment(
                        row.getString("id"),
                        new Spend(
                                row.getString("caller"),
                                row.getString("payee"),
                                budget.kind(),
                                Money.ofMinor(
                                        row.getLong("amount_minor"), Currency.getInstance(row.getString("currency"))),
                                Rows.instant(row, "counted_at"))))
                .list();
    }

    private static Where covered(SpendingBudget budget, Instant from) {
        return new Where()
                .andIf(true, "status in ('pending', 'succeeded') and origin is null")
                .and("kind = ?", budget.kind())
                .and(
                        "currency = ?",
                        budget.currency() == null ? null : budget.currency().getCurrencyCode())
                .and(COUNTED_AT + " >= ?", from.toEpochMilli())
                .andIn("caller", budget.callers())
                .andIn("payee", budget.payees());
    }
}
