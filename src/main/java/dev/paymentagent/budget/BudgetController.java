package dev.paymentagent.budget;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.language.Identifiers;
import dev.paymentagent.audit.Actor;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.admin.UnknownNames;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "budgets")
class BudgetController {

    private final BudgetService budgets;
    private final Backtest backtest;
    private final UnknownNames unknown;

    BudgetController(BudgetService budgets, Backtest backtest, UnknownNames unknown) {
        this.budgets = budgets;
        this.backtest = backtest;
        this.unknown = unknown;
    }

    @PutMapping("/budgets/{id}")
    @Operation(summary = "Add or replace a budget (admin)")
    BudgetResponse putBudget(
            @AuthenticationPrincipal Caller admin,
            @PathVariable String id,
            @RequestParam(required = false) @Nullable String reason,
            @Valid @RequestBody BudgetDefinition definition) {
        budgets.put(Actor.of(admin.name(), reason), checked(id), definition);
        return budgets.get(admin, id, warningsAbout(definition));
    }

    @GetMapping("/budgets/{id}")
    @Operation(summary = "Get a budget, with what is spent and what remains")
    BudgetResponse getBudget(@AuthenticationPrincipal Caller caller, @PathVariable String id) {
        return budgets.get(caller, checked(id), List.of());
    }

    @GetMapping("/budgets")
    @Operation(summary = "List budgets. A client sees those that bind it")
    BudgetResponse.Budgets listBudgets(@AuthenticationPrincipal Caller caller) {
        return budgets.list(caller);
    }

    @DeleteMapping("/budgets/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Remove a budget (admin)")
    void deleteBudget(
            @AuthenticationPrincipal Caller admin,
            @PathVariable String id,
            @RequestParam(required = false) @Nullable String reason) {
        budgets.delete(Actor.of(admin.name(), reason), checked(id));
    }

    @PostMapping("/budgets/backtest")
    @Operation(summary = "Show which past payments a draft budget would have stopped (admin)")
    Backtest.BacktestResponse backtestBudget(@Valid @RequestBody BudgetDefinition draft) {
        return backtest.run(draft);
    }

    private List<String> warningsAbout(BudgetDefinition definition) {
        return Stream.concat(
                        unknown.amongCallers(requireNonNullElse(definition.callers(), List.of())),
                        unknown.amongPayees(requireNonNullElse(definition.payees(), List.of())))
                .toList();
    }

    private static String checked(String id) {
        return Identifiers.checked("id", id);
    }
}
