package dev.paymentagent.budget;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.audit.AuditLog;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.database.Locks;
import dev.paymentagent.support.database.Transactions;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** Saves, deletes and shows budgets. */
@Service
public class BudgetService {

    static final int MAX_BUDGETS = 200;
    private static final int MAX_ALLOWANCES_SHOWN = 100;

    private final BudgetRepository budgets;
    private final UsageRepository usage;
    private final SpendingHistory history;
    private final AuditLog audit;
    private final Locks locks;
    private final Transactions transactions;
    private final Clock clock;

    BudgetService(
            BudgetRepository budgets,
            UsageRepository usage,
            SpendingHistory history,
            AuditLog audit,
            Locks locks,
            Transactions transactions,
            Clock clock) {
        this.budgets = budgets;
        this.usage = usage;
        this.history = history;
        this.audit = audit;
        this.locks = locks;
        this.transactions = transactions;
        this.clock = clock;
    }

    /** Adds or replaces a budget, and counts the payments that are already in its window. Payments wait meanwhile. */
    public void put(Actor admin, String id, BudgetDefinition definition) {
        SpendingBudget budget = definition.toBudget(id);
        transactions.run(() -> {
            Optional<BudgetDefinition> before = remove(id);
            if (budgets.all().size() >= MAX_BUDGETS) {
                throw new InvalidInputException("There can be at most " + MAX_BUDGETS
                        + " budgets. With each, one budget serves many callers or payees.");
            }
            budgets.insert(budget);
            history.recount(budget, clock.instant());
            audit.record(
                    admin,
                    AuditLog.Change.of(
                            AuditEntry.SubjectType.BUDGET, id, before.orElse(null), BudgetDefinition.of(budget)));
        });
    }

    public void delete(Actor admin, String id) {
        transactions.run(() -> {
            BudgetDefinition before = remove(id).orElseThrow(() -> RefusedException.notFound("budget"));
            audit.record(admin, AuditLog.Change.of(AuditEntry.SubjectType.BUDGET, id, before, null));
        });
    }

    /** A client sees only the budgets that bind it. */
    public BudgetResponse.Budgets list(Caller reader) {
        return new BudgetResponse.Budgets(list(BudgetView.of(reader)));
    }

    /** The budgets that bind this caller, each with its own allowance, whatever else its roles let it read. */
    public List<BudgetResponse> binding(Caller caller) {
        return list(BudgetView.bindingOn(caller));
    }

    BudgetResponse get(Caller reader, String id, List<String> warnings) {
        BudgetView view = BudgetView.of(reader);
        return budgets.find(id)
                .filter(view::includes)
                .map(budget -> show(view, budget, warnings))
                .orElseThrow(() -> RefusedException.notFound("budget"));
    }

    private List<BudgetResponse> list(BudgetView view) {
        return budgets.all().stream()
                .filter(view::includes)
                .map(budget -> show(view, budget, List.of()))
                .toList();
    }

    private Optional<BudgetDefinition> remove(String id) {
        locks.exclusive(BudgetMeter.DEFINITIONS_LOCK);
        Optional<BudgetDefinition> before = budgets.find(id).map(BudgetDefinition::of);
        budgets.delete(id);
        usage.clear(id);
        return before;
    }

    private BudgetResponse show(BudgetView view, SpendingBudget budget, List<String> warnings) {
        Instant now = clock.instant();
        List<AllowanceResponse> inUse = usage.allowances(budget, now).stream()
                .filter(view::includes)
                .sorted(Comparator.comparingLong(Allowance::percentUsed)
                        .thenComparingLong(allowance -> allowance.used().minorUnits())
                        .reversed())
                .limit(MAX_ALLOWANCES_SHOWN)
                .map(AllowanceResponse::of)
                .toList();
        return new BudgetResponse(
                budget.id(),
                BudgetDefinition.of(budget, view.payeesOf(budget)),
                inUse.isEmpty()
                        ? AllowanceResponse.of(new Allowance(budget, SpendingBudget.NOBODY, Usage.NONE))
                        : inUse.get(0),
                budget.window().resetAfter(now, budget.timeZone()).orElse(null),
                budget.each() == null ? List.of() : inUse,
                warnings);
    }
}
