package dev.paymentagent.decision;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The input of one decision. A run has one task, and one more for each time that it is resumed.
 *
 * @param policyId names the stored {@link Policy} that it is decided under
 * @param turns the turns that were taken before a pause
 * @param spent what was spent before a pause, including on calls that failed
 * @param budget replaces the configured budget after a resume, and inside a workflow
 */
public record Task(
        AgentRequest request,
        String policyId,
        boolean preview,
        List<Turn> turns,
        ModelBudget spent,
        @Nullable ModelBudget budget) {}
