package dev.paymentagent.budget;

import dev.paymentagent.database.Where;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.webhook.EventPublisher;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The running totals of budgets. They keep the cost of a payment the same, however many payments are stored. */
@Repository
class UsageRepository {

    /** The spender of the rows that hold the total of all callers. */
    static final String EVERYONE = "";

    private static final int DELETED_AT_ONCE = 2000;

    private final JdbcClient jdbc;

    UsageRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** @param caller whose own part is wanted. With none, all of it is */
    Allowance allowance(SpendingBudget budget, String holder, @Nullable String caller, Instant now) {
        Usage used = usedBy(EVERYONE, budget, holder, now);
        return new Allowance(
                budget,
                holder,
                used,
                caller == null || !budget.isShared() ? used : usedBy(caller, budget, holder, now));
    }

    /** The amount in the one period that holds this instant. */
    long inPeriodOf(SpendingBudget budget, String holder, Instant at) {
        return jdbc.sql(
                        "select amount_minor from budget_usage where usage_id = ? and spender = '' and holder = ? and period_start = ?")
                .params(budget.usageId(), holder, budget.periodOf(at).toEpochMilli())
                .query((row, n) -> row.getLong(1))
                .optional()
                .orElse(0L);
    }

    /** The holders of the allowances that a reader has used, the fullest first. */
    List<String> fullest(SpendingBudget budget, BudgetView reader, Instant now, int limit) {
        String amount = share(
                "amount_minor",
                budget.maxAmount() == null ? null : budget.maxAmount().minorUnits());
        String count = share("payments", budget.maxCount());
        return new Where()
                .and("usage_id = ?", budget.usageId())
                .and("spender = ?", reader.caller() != null && budget.isShared() ? reader.caller() : EVERYONE)
                .andIn("holder", reader.holdersOf(budget))
                .and("period_start >= ?", budget.startAt(now).toEpochMilli())
                .select(jdbc, "select holder from budget_usage", """
                        group by holder having sum(payments) > 0 or sum(amount_minor) > 0
                        order by case when %1$s > %2$s then %1$s else %2$s end desc, sum(amount_minor) desc, holder
                        limit %3$d""".formatted(amount, count, limit))
                .query((row, n) -> row.getString(1))
                .list();
    }

    /** Returns the amount that the period now has. Its row stays locked until the transaction ends. */
    long add(SpendingBudget budget, Spend spend, Usage usage) {
        long total = add(budget, EVERYONE, spend, usage);
        if (budget.isShared()) {
            add(budget, spend.caller(), spend, usage);
        }
        return total;
    }

    /** Returns false if this event has already been sent in the present window. */
    boolean markAlerted(Allowance allowance, EventPublisher.Topic topic, Instant now) {
        SpendingBudget budget = allowance.budget();
        return jdbc.sql("""
                        insert into budget_alerts (usage_id, holder, topic, sent_at) values (?, ?, ?, ?)
                        on conflict (usage_id, holder, topic) do update set sent_at = excluded.sent_at
                        where budget_alerts.sent_at < ?""")
                        .params(budget.usageId(), allowance.holder(), EnumNames.of(topic), now.toEpochMilli())
                        .param(budget.startAt(now).toEpochMilli())
                        .update()
                == 1;
    }

    /** Deletes some of a budget's totals. Returns false once none is left. */
    boolean clearSome(String usageId) {
        return clearSome("budget_usage", "spender, holder, period_start", usageId)
                || clearSome("budget_alerts", "holder, topic", usageId);
    }

    private boolean clearSome(String table, String key, String usageId) {
        return jdbc.sql(
                                "delete from %1$s where (usage_id, %2$s) in (select usage_id, %2$s from %1$s where usage_id = ? limit ?)"
                                        .formatted(table, key))
                        .params(usageId, DELETED_AT_ONCE)
                        .update()
                > 0;
    }

    private static String share(String column, @Nullable Long max) {
        return max == null ? "0" : "sum(" + column + ") * 1.0 / " + Math.max(1, max);
    }

    private Usage usedBy(String spender, SpendingBudget budget, String holder, Instant now) {
        return jdbc.sql("""
                        select sum(amount_minor), sum(payments) from budget_usage
                        where usage_id = ? and spender = ? and holder = ? and period_start >= ?""")
                .params(budget.usageId(), spender, holder, budget.startAt(now).toEpochMilli())
                .query((row, n) -> new Usage(Math.max(0, row.getLong(1)), Math.max(0, row.getLong(2))))
                .single();
    }

    private long add(SpendingBudget budget, String spender, Spend spend, Usage usage) {
        List<String> key = List.of(budget.usageId(), spender, budget.holderOf(spend));
        long period = budget.periodOf(spend.at()).toEpochMilli();
        if (usage.minorUnits() <= 0 && usage.payments() <= 0) {
            // A period that has been deleted has nothing to give back.
            return jdbc.sql("""
                    update budget_usage set amount_minor = amount_minor + ?, payments = payments + ?
                    where usage_id = ? and spender = ? and holder = ? and period_start = ? returning amount_minor""")
                    .params(usage.minorUnits(), usage.payments())
                    .params(key)
                    .param(period)
                    .query((row, n) -> row.getLong(1))
                    .optional()
                    .orElse(0L);
        }
        Usage total = jdbc.sql("""
                insert into budget_usage (usage_id, spender, holder, period_start, amount_minor, payments) values (?, ?, ?, ?, ?, ?)
                on conflict (usage_id, spender, holder, period_start) do update
                set amount_minor = budget_usage.amount_minor + excluded.amount_minor, payments = budget_usage.payments + excluded.payments
                returning amount_minor, payments""")
                .params(key)
                .params(period, usage.minorUnits(), usage.payments())
                .query((row, n) -> new Usage(row.getLong(1), row.getLong(2)))
                .single();
        if (total.equals(usage)) {
            // Old periods are kept for an hour, because a replica whose clock is behind still counts them.
            jdbc.sql("delete from budget_usage where usage_id = ? and spender = ? and holder = ? and period_start < ?")
                    .params(key)
                    .param(budget.startAt(spend.at().minus(Duration.ofHours(1))).toEpochMilli())
                    .update();
        }
        return total.minorUnits();
    }
}
