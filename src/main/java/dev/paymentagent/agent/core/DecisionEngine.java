package dev.paymentagent.agent.core;

import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.Decision;
import dev.paymentagent.agent.api.Order;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.agent.api.RecordingPort;
import dev.paymentagent.agent.api.RiskClass;
import dev.paymentagent.agent.api.Task;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** The order in which a run is decided. */
public final class DecisionEngine {

    /** Each may hold or refuse a proposal. None can make one, or release a hold. */
    private static final List<BiFunction<RunContext, Outcome, Outcome>> CHECKS =
            List.of(PolicyRules::check, RiskCheck::check, Preflight::beforePaying);

    private DecisionEngine() {}

    public static Decision decide(Task task, Policy policy, RecordingPort journal) {
        RunContext run = new RunContext(task, policy, journal);
        Optional<Outcome> obstacle = obstacle(run);
        // A preview reads the text all the same, since showing the order is its job.
        if (obstacle.isEmpty() || task.preview()) {
            run.readWithDirectory();
            obstacle = obstacle.or(
                    () -> run.riskClass() == RiskClass.READS ? Optional.empty() : PolicyRules.switchedOff(run));
        }
        if (obstacle.isPresent() && !task.preview()) {
            return run.conclude(obstacle.get());
        }
        Outcome ruling = propose(run);
        if (ruling.intent() != null) {
            ruling = obstacle.orElse(ruling);
        }
        for (BiFunction<RunContext, Outcome, Outcome> check : CHECKS) {
            if (ruling.intent() != null) {
                ruling = check.apply(run, ruling);
            }
        }
        return run.conclude(ruling);
    }

    /** What would refuse any proposal, and so is found out before a model is paid to make one. */
    private static Optional<Outcome> obstacle(RunContext run) {
        if (run.riskClass() == RiskClass.READS) {
            return Optional.empty();
        }
        return PolicyRules.duplicateReference(run).or(() -> Preflight.paymentServiceRefusal(run));
    }

    private static Outcome propose(RunContext run) {
        AgentRequest request = run.request();
        if (request.command() instanceof Order order) {
            return PayeeResolver.address(run, order);
        }
        if (request.command() instanceof AgentRequest.Refund refund) {
            return RefundResolver.fromFields(run, refund);
        }
        return run.policy().models().isEmpty() ? RulesReader.propose(run) : new AgentLoop(run).propose();
    }
}
