package dev.paymentagent.run;

import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.Budget;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A request that has been checked and is ready to run.
 *
 * @param budget replaces the configured model budget, for a step of a workflow
 * @param stillWanted given the run's id inside the commit that would pay, hold or pause it. False undoes that commit.
 */
public record Submission(
        AgentRequest request, Run.Origin origin, @Nullable Budget budget, Predicate<String> stillWanted) {

    public Submission(AgentRequest request, Run.Origin origin, @Nullable Budget budget) {
        this(request, origin, budget, runId -> true);
    }

    public Submission onlyIf(Predicate<String> wanted) {
        return new Submission(request, origin, budget, wanted);
    }
}
