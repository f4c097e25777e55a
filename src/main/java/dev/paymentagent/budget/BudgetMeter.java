package dev.paymentagent.budget;

import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.support.database.Locks;
import dev.paymentagent.webhook.EventPublisher;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Service;

/** Checks payments against the budgets, and counts them. The ledger calls it inside each payment's transaction. */
@Service
public class BudgetMeter {

    /** A budget's trip is named with this and its id. */
    public static final String TRIP_PREFIX = "budget:";

    /** Payments share this lock. A change to a budget takes it alone, so that its recount misses no payment. */
    static final String DEFINITIONS_LOCK = "budgets";

    private static final int NEARLY_SPENT_PERCENT = 80;

    /** The allowances that one payment would use. They stay locked until the transaction ends. */
    public static final class Check {

        private final Spend spend;
        private final List<Allowance> allowances;

        private Check(Spend spend, List<Allowance> allowances) {
            this.spend = spend;
            this.allowances = allowances;
        }

        /** One for each budget that the payment does not fit in. Its action says whether to deny, hold or go on. */
        public List<BrakeTrip> trips() {
            return allowances.stream()
                    .flatMap(allowance -> allowance.exceededBy(spend).stream())
                    .toList();
        }
    }

    private final BudgetRepository budgets;
    private final UsageRepository usage;
    private final Locks locks;
    private final EventPublisher publisher;

    BudgetMeter(BudgetRepository budgets, UsageRepository usage, Locks locks, EventPublisher publisher) {
        this.budgets = budgets;
        this.usage = usage;
        this.locks = locks;
        this.publisher = publisher;
    }

    public Check check(Spend spend) {
        return new Check(
                spend,
                lockBudgetsOf(spend).stream()
                        .map(budget -> usage.allowance(budget, budget.holderOf(spend), spend.at()))
                        .toList());
    }

    /** Counts a payment that was checked in this transaction. */
    public void reserve(Check check) {
        Spend spend = check.spend;
        for (Allowance before : check.allowances) {
            usage.add(before.budget(), before.holder(), spend.at(), Usage.of(spend));
            Allowance after = before.with(spend);
            if (after.percentUsed() >= NEARLY_SPENT_PERCENT) {
                alert(EventPublisher.Topic.BUDGET_NEARLY_SPENT, after, spend.at());
            }
            if (after.percentUsed() >= 100) {
                alert(EventPublisher.Topic.BUDGET_SPENT, after, spend.at());
            }
        }
    }

    /** Tells of each budget that the payment did not fit in. A budget can stop payments before all of it is spent. */
    public void reportExceeded(Check check) {
        check.allowances.stream()
                .filter(allowance -> allowance.exceededBy(check.spend).isPresent())
                .forEach(allowance -> alert(EventPublisher.Topic.BUDGET_EXCEEDED, allowance, check.spend.at()));
    }

    /** Gives back the share of a payment that ended unpaid. */
    public void release(Spend spend) {
        add(spend, Usage.of(spend).negated());
    }

    /** Counts money that has already moved, whatever the budgets allow. */
    public void restore(Spend spend) {
        add(spend, Usage.of(spend));
    }

    private void add(Spend spend, Usage change) {
        lockBudgetsOf(spend).forEach(budget -> usage.add(budget, budget.holderOf(spend), spend.at(), change));
    }

    /** The locks are taken in the order of the budgets' ids, so two payments cannot wait for each other. */
    private List<SpendingBudget> lockBudgetsOf(Spend spend) {
        locks.shared(DEFINITIONS_LOCK);
        List<SpendingBudget> covering =
                budgets.all().stream().filter(budget -> budget.covers(spend)).toList();
        covering.forEach(budget -> locks.exclusive("budget " + budget.id() + " " + budget.holderOf(spend)));
        return covering;
    }

    private void alert(EventPublisher.Topic topic, Allowance allowance, Instant now) {
        if (usage.markAlerted(allowance, topic, now)) {
            publisher.publish(
                    topic, Map.of("budget_id", allowance.budget().id(), "allowance", AllowanceResponse.of(allowance)));
        }
    }
}
