package dev.paymentagent.budget;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.payment.RefusedException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Service;

/** Shows budgets, with what has been used of them. */
@Service
public class BudgetService {

    private static final int MAX_ALLOWANCES_SHOWN = 100;

    private final BudgetRepository budgets;
    private final UsageRepository usage;
    private final Clock clock;

    BudgetService(BudgetRepository budgets, UsageRepository usage, Clock clock) {
        this.budgets = budgets;
        this.usage = usage;
        this.clock = clock;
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

    private BudgetResponse show(BudgetView view, SpendingBudget budget, List<String> warnings) {
        Instant now = clock.instant();
        List<String> holders = budget.each() == null
                ? List.of(SpendingBudget.NOBODY)
                : usage.fullest(budget, view, now, MAX_ALLOWANCES_SHOWN);
        List<AllowanceResponse> inUse = holders.stream()
                .map(holder -> AllowanceResponse.of(usage.allowance(budget, holder, view.caller(), now)))
                .toList();
        return new BudgetResponse(
                budget.id(),
                BudgetDefinition.of(budget, view.callersOf(budget), view.payeesOf(budget)),
                inUse.isEmpty()
                        ? AllowanceResponse.of(new Allowance(budget, SpendingBudget.NOBODY, Usage.NONE))
                        : inUse.get(0),
                budget.window().resetAfter(now, budget.timeZone()).orElse(null),
                budget.each() == null ? List.of() : inUse,
                warnings);
    }
}
