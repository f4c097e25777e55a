package dev.paymentagent.budget;

import dev.paymentagent.calendar.CompanyCalendar;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.CallerSnapshot;
import dev.paymentagent.database.Locks;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.rules.BrakeTrip;
import dev.paymentagent.webhook.EventPublisher;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.stereotype.Service;

/** Checks payments against the budgets, and counts them. The ledger calls it inside each payment's transaction. */
@Service
public class BudgetMeter {

    /** A budget's trip is named with this and its id. */
    public static final String TRIP_PREFIX = "budget:";

    /** Payments share this lock. A change to a budget takes it alone, so that its count misses no payment. */
    public static final String DEFINITIONS_LOCK = "budgets";

    private static final int NEARLY_SPENT_PERCENT = 80;

    private record Use(Allowance allowance, Spend spend) {}

    /** The allowances that one payment would use. They stay locked until the transaction ends. */
    public static final class Check {

        private final List<Use> uses;

        private Check(List<Use> uses) {
            this.uses = uses;
        }

        /** One for each budget that the payment does not fit in. Its action says whether to deny, hold or go on. */
        public List<BrakeTrip> trips() {
            return binding()
                    .flatMap(use -> use.allowance().exceededBy(use.spend()).stream())
                    .toList();
        }

        /** For a payment that is scheduled. Its amount counts only once it is sent. */
        public Check countOnly() {
            return new Check(uses.stream()
                    .filter(use -> use.spend().payments() > 0)
                    .map(use -> new Use(use.allowance(), use.spend().countOnly()))
                    .toList());
        }

        private Stream<Use> binding() {
            return uses.stream().filter(use -> !use.allowance().budget().isDraft());
        }
    }

    private final BudgetRepository budgets;
    private final UsageRepository usage;
    private final Locks locks;
    private final EventPublisher publisher;
    private final CallerRegistry callers;
    private final CompanyCalendar calendar;

    BudgetMeter(
            BudgetRepository budgets,
            UsageRepository usage,
            Locks locks,
            EventPublisher publisher,
            CallerRegistry callers,
            CompanyCalendar calendar) {
        this.budgets = budgets;
        this.usage = usage;
        this.locks = locks;
        this.publisher = publisher;
        this.callers = callers;
        this.calendar = calendar;
    }

    /** Reads the callers and the version of the controls. No budget can change from then until the transaction ends. */
    public CallerSnapshot lockControls() {
        locks.shared(DEFINITIONS_LOCK);
        return callers.current();
    }

    /** @param parts one payment, whose place in the count and whose amount may count at different times */
    public Check check(CallerSnapshot controls, List<Spend> parts) {
        return new Check(lockBudgetsOf(controls, parts.get(0)).stream()
                .flatMap(budget -> parts.stream()
                        .map(part -> new Use(
                                usage.allowance(budget, budget.holderOf(part), part.caller(), part.at()), part)))
                .toList());
    }

    /** Counts a payment that was checked in this transaction. */
    public void reserve(Check check) {
        check.uses.forEach(use -> usage.add(use.allowance().budget(), use.spend(), Usage.of(use.spend())));
        check.binding().forEach(use -> {
            Allowance after = use.allowance().with(use.spend());
            if (after.percentUsed() >= NEARLY_SPENT_PERCENT) {
                alert(
                        EventPublisher.Topic.BUDGET_NEARLY_SPENT,
                        after,
                        use.spend().at());
            }
            if (after.percentUsed() >= 100) {
                alert(EventPublisher.Topic.BUDGET_SPENT, after, use.spend().at());
            }
        });
    }

    /**
     * Adds a payment to its caller's total for the day, and returns the total without it. The caller's other payments wait from here
     * until the commit, so call it last.
     */
    public BigDecimal addToDailyTotal(Spend spend) {
        Money money = spend.money();
        long total = usage.add(daily(spend.kind(), money.currency()), spend, Usage.of(spend.amountOnly()));
        return BigDecimal.valueOf(total - money.minorUnits(), money.currency().getDefaultFractionDigits());
    }

    /** What the caller has paid or reserved in the day of this instant. Charges and refunds have separate totals. */
    public BigDecimal dailyTotal(String caller, PaymentKind kind, Currency currency, Instant at) {
        SpendingBudget daily = daily(kind, currency);
        return BigDecimal.valueOf(usage.inPeriodOf(daily, caller, at), currency.getDefaultFractionDigits());
    }

    /** Tells of each budget that the payment did not fit in. A budget can stop payments before all of it is spent. */
    public void reportExceeded(Check check) {
        check.binding()
                .filter(use -> use.allowance().exceededBy(use.spend()).isPresent())
                .forEach(use -> alert(
                        EventPublisher.Topic.BUDGET_EXCEEDED,
                        use.allowance(),
                        use.spend().at()));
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
        lockBudgetsOf(lockControls(), spend).forEach(budget -> usage.add(budget, spend, change));
        usage.add(daily(spend.kind(), spend.money().currency()), spend, new Usage(change.minorUnits(), 0));
    }

    /** The locks are taken in the order of the budgets' ids, so two payments cannot wait for each other. */
    private List<SpendingBudget> lockBudgetsOf(CallerSnapshot controls, Spend spend) {
        List<SpendingBudget> covering = budgets.allAt(controls.version()).stream()
                .filter(budget -> budget.covers(spend))
                .toList();
        covering.forEach(budget -> locks.exclusive("budget " + budget.id() + " " + budget.holderOf(spend)));
        return covering;
    }

    private SpendingBudget daily(PaymentKind kind, Currency currency) {
        return SpendingBudget.daily(kind, currency, calendar.timeZone());
    }

    private void alert(EventPublisher.Topic topic, Allowance allowance, Instant now) {
        if (usage.markAlerted(allowance, topic, now)) {
            Allowance whole = new Allowance(allowance.budget(), allowance.holder(), allowance.used());
            publisher.publish(
                    topic, Map.of("budget_id", allowance.budget().id(), "allowance", AllowanceResponse.of(whole)));
        }
    }
}
