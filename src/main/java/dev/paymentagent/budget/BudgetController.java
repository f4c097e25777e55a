package dev.paymentagent.budget;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.UnknownNames;
import dev.paymentagent.language.Identifiers;
import dev.paymentagent.web.EditCondition;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "budgets")
class BudgetController {

    private final BudgetService budgets;
    private final Backtest backtest;
    private final UnknownNames unknown;
    private final BudgetEditor editor;

    BudgetController(BudgetService budgets, Backtest backtest, UnknownNames unknown, BudgetEditor editor) {
        this.budgets = budgets;
        this.backtest = backtest;
        this.unknown = unknown;
        this.editor = editor;
    }

    @PutMapping("/budgets/{id}")
    @Operation(summary = "Add or replace a budget (admin)")
    ResponseEntity<BudgetResponse> putBudget(
            @AuthenticationPrincipal Caller admin,
            @PathVariable String id,
            @RequestParam(required = false) @Nullable String reason,
            @RequestHeader(name = HttpHeaders.IF_MATCH, required = false) @Nullable String ifMatch,
            @RequestHeader(name = HttpHeaders.IF_NONE_MATCH, required = false) @Nullable String ifNoneMatch,
            @Valid @RequestBody BudgetDefinition definition) {
        editor.put(Actor.of(admin.name(), reason), checked(id), definition, new EditCondition(ifMatch, ifNoneMatch));
        return tagged(budgets.get(admin, id, warningsAbout(definition)));
    }

    @GetMapping("/budgets/{id}")
    @Operation(summary = "Get a budget, with what is spent and what remains")
    ResponseEntity<BudgetResponse> getBudget(@AuthenticationPrincipal Caller caller, @PathVariable String id) {
        return tagged(budgets.get(caller, checked(id), List.of()));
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
            @RequestParam(required = false) @Nullable String reason,
            @RequestHeader(name = HttpHeaders.IF_MATCH, required = false) @Nullable String ifMatch) {
        editor.delete(Actor.of(admin.name(), reason), checked(id), new EditCondition(ifMatch, null));
    }

    @PostMapping("/budgets/backtest")
    @Operation(summary = "Show which past payments a draft budget would have stopped (admin)")
    Backtest.BacktestResponse backtestBudget(@Valid @RequestBody BudgetDefinition draft) {
        return backtest.run(draft);
    }

    private static ResponseEntity<BudgetResponse> tagged(BudgetResponse budget) {
        return ResponseEntity.ok()
                .eTag(EditCondition.etagOf(budget.definition(), budget))
                .body(budget);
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
