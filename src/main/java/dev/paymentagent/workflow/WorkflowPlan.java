package dev.paymentagent.workflow;

import dev.paymentagent.decision.ModelBudget;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A new workflow that has been checked and can be stored.
 *
 * @param fingerprint the hash by which a repeat of the request is recognised
 */
record WorkflowPlan(
        String caller, @Nullable String keyHash, String fingerprint, ModelBudget budget, List<Step> steps) {}
