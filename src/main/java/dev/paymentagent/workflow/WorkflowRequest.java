package dev.paymentagent.workflow;

import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A new workflow. If it states no budget, it gets the configured one. */
record WorkflowRequest(
        @NotNull @Size(min = 1, max = MAX_STEPS, message = "must be an array of 1 to {max} steps")
        List<@Valid StepRequest> steps,

        @Nullable BigDecimal maxCostUsd,
        @Nullable Long maxTokens) {

    static final int MAX_STEPS = 100;
}
