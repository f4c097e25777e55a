package dev.paymentagent.agent.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pass of the decider over a run. A resumed run has several.
 *
 * @param policyId names the stored {@link Policy} that it is decided under
 * @param turns those taken before a pause
 * @param spent before a pause, also on calls that failed and so made no turn
 * @param budget replaces the configured one, after a resume or inside a workflow
 */
public record Task(
        AgentRequest request,
        String policyId,
        boolean preview,
        List<Turn> turns,
        Budget spent,
        @Nullable Budget budget) {}
