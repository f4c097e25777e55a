package dev.paymentagent.budget;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.PayeeScope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one reader may see of the budgets.
 *
 * @param caller null if it may see everyone's
 */
record BudgetView(@Nullable String caller, PayeeScope payees) {

    static BudgetView of(Caller reader) {
        return new BudgetView(reader.confinedTo(), reader.visiblePayees());
    }

    static BudgetView bindingOn(Caller caller) {
        return new BudgetView(caller.name(), caller.powers().payees());
    }

    boolean includes(SpendingBudget budget) {
        List<String> covered = payeesOf(budget);
        return (caller == null || budget.binds(caller)) && (covered == null || !covered.isEmpty());
    }

    boolean includes(Allowance allowance) {
        String holder = allowance.holder();
        if (holder.equals(SpendingBudget.NOBODY)) {
            return true;
        }
        return allowance.budget().each() == SpendingBudget.Each.PAYEE
                ? payees.includes(holder)
                : caller == null || caller.equals(holder);
    }

    /** Null if the budget covers all payees. */
    @Nullable
    List<String> payeesOf(SpendingBudget budget) {
        return budget.payees() == null
                ? null
                : budget.payees().stream().filter(payees::includes).toList();
    }
}
