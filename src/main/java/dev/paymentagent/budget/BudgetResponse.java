package dev.paymentagent.budget;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A budget with its use in the present window. If each caller or payee has an allowance, {@code usage} is that of the
 * fullest one, and {@code allowances} lists those in use, fullest first.
 *
 * @param warnings about a budget that was just saved
 */
public record BudgetResponse(
        String id,
        @JsonUnwrapped BudgetDefinition definition,
        @JsonUnwrapped AllowanceResponse usage,
        @Nullable Instant resetsAt,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<AllowanceResponse> allowances,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings) {

    public record Budgets(List<BudgetResponse> data) {}
}
