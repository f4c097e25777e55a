package dev.paymentagent.budget;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.PayeeScope;
import dev.paymentagent.payment.CustomerScope;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one reader may see of the budgets.
 *
 * @param caller null if it may see everyone's
 * @param customers null unless a token confines it
 */
record BudgetView(
        @Nullable String caller,
        PayeeScope payees,
        @Nullable CustomerScope customers) {

    static BudgetView of(Caller reader) {
        return new BudgetView(reader.confinedTo(), reader.visiblePayees(), reader.scope());
    }

    static BudgetView bindingOn(Caller caller) {
        return new BudgetView(caller.name(), caller.powers().payees(), caller.scope());
    }

    boolean includes(SpendingBudget budget) {
        List<String> covered = payeesOf(budget);
        // Any other budget would tell a token what its caller has spent on other customers.
        return !budget.isDraft()
                && (customers == null || budget.each() == SpendingBudget.Each.CUSTOMER)
                && (caller == null || budget.binds(caller))
                && (covered == null || !covered.isEmpty());
    }

    /** The holders whose allowances it may see, or null for all. */
    @Nullable
    List<String> holdersOf(SpendingBudget budget) {
        if (budget.each() == SpendingBudget.Each.CUSTOMER) {
            return customers == null ? null : customers.ids();
        }
        if (budget.each() == SpendingBudget.Each.PAYEE) {
            return payees.isAll()
                    ? null
                    : Stream.concat(Stream.of(SpendingBudget.NOBODY), payees.ids().stream())
                            .toList();
        }
        return budget.each() == null || caller == null ? null : List.of(caller);
    }

    /** Null if the budget binds all callers. */
    @Nullable
    List<String> callersOf(SpendingBudget budget) {
        return caller == null || budget.callers() == null ? budget.callers() : List.of(caller);
    }

    /** Null if the budget covers all payees. */
    @Nullable
    List<String> payeesOf(SpendingBudget budget) {
        return budget.payees() == null
                ? null
                : budget.payees().stream().filter(payees::includes).toList();
    }
}
