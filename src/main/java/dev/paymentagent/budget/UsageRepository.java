package dev.paymentagent.budget;

import dev.paymentagent.support.EnumNames;
import dev.paymentagent.webhook.EventPublisher;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The running totals of budgets. They keep the cost of a payment the same, however many payments are stored. */
@Repository
class UsageRepository {

    private final JdbcClient jdbc;

    UsageRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    Allowance allowance(SpendingBudget budget, String holder, Instant now) {
        return jdbc.sql("""
                select sum(amount_minor), sum(payments) from budget_usage
                where budget_id = ? and holder = ? and period_start >= ?""")
                .params(budget.id(), holder, budget.startAt(now).toEpochMilli())
                .query((row, n) -> new Allowance(budget, holder, new Usage(row.getLong(1), row.getLong(2))))
                .single();
    }

    /** The allowances that are in use. */
    List<Allowance> allowances(SpendingBudget budget, Instant now) {
        return jdbc.sql("""
                select holder, sum(amount_minor), sum(payments) from budget_usage
                where budget_id = ? and period_start >= ? group by holder having sum(payments) > 0 order by holder""")
                .params(budget.id(), budget.startAt(now).toEpochMilli())
                .query((row, n) -> new Allowance(budget, row.getString(1), new Usage(row.getLong(2), row.getLong(3))))
                .list();
    }

    void add(SpendingBudget budget, String holder, Instant at, Usage usage) {
        long period = budget.periodOf(at).toEpochMilli();
        int updated = jdbc.sql("""
                update budget_usage set amount_minor = amount_minor + ?, payments = payments + ?
                where budget_id = ? and holder = ? and period_start = ?""")
                .params(usage.minorUnits(), usage.payments(), budget.id(), holder, period)
                .update();
        if (updated == 0 && usage.payments() > 0) {
            startPeriod(budget, holder, at, usage);
        }
    }

    /** Returns false if this event has already been sent in the present window. */
    boolean markAlerted(Allowance allowance, EventPublisher.Topic topic, Instant now) {
        SpendingBudget budget = allowance.budget();
        return jdbc.sql("""
                insert into budget_alerts (budget_id, holder, topic, sent_at) values (?, ?, ?, ?)
                on conflict (budget_id, holder, topic) do update set sent_at = excluded.sent_at
                where budget_alerts.sent_at < ?""")
                        .params(budget.id(), allowance.holder(), EnumNames.of(topic), now.toEpochMilli())
                        .param(budget.startAt(now).toEpochMilli())
                        .update()
                == 1;
    }

    void clear(String budgetId) {
        jdbc.sql("delete from budget_usage where budget_id = ?").param(budgetId).update();
        jdbc.sql("delete from budget_alerts where budget_id = ?")
                .param(budgetId)
                .update();
    }

    /** Old periods are kept for an hour, because a replica whose clock is behind still counts them. */
    private void startPeriod(SpendingBudget budget, String holder, Instant at, Usage usage) {
        jdbc.sql(
                        "insert into budget_usage (budget_id, holder, period_start, amount_minor, payments) values (?, ?, ?, ?, ?)")
                .params(budget.id(), holder, budget.periodOf(at).toEpochMilli(), usage.minorUnits(), usage.payments())
                .update();
        jdbc.sql("delete from budget_usage where budget_id = ? and holder = ? and period_start < ?")
                .params(
                        budget.id(),
                        holder,
                        budget.startAt(at.minus(Duration.ofHours(1))).toEpochMilli())
                .update();
    }
}
