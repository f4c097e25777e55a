package dev.paymentagent.decision;

import dev.paymentagent.run.Decision;
import dev.paymentagent.run.Journal;
import dev.paymentagent.run.Policy;
import dev.paymentagent.run.Request;
import dev.paymentagent.run.RiskClass;
import dev.paymentagent.run.Ruling;
import dev.paymentagent.run.Task;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** The order in which a run is decided. */
public final class Decider {

    /** Each may hold or refuse a proposal. None can make one, or release a hold. */
    private static final List<BiFunction<Deliberation, Ruling, Ruling>> CHECKS =
            List.of(PolicyRules::check, RiskCheck::check, Preflight::beforePaying);

    private Decider() {}

    public static Decision decide(Task task, Policy policy, Journal journal) {
        Deliberation run = new Deliberation(task, policy, journal);
        Optional<Ruling> obstacle = obstacle(run);
        // A preview reads the text all the same, since showing the order is its job.
        if (obstacle.isEmpty() || task.preview()) {
            run.readWithDirectory();
            obstacle = obstacle.or(
                    () -> run.riskClass() == RiskClass.READS ? Optional.empty() : PolicyRules.switchedOff(run));
        }
        if (obstacle.isPresent() && !task.preview()) {
            return run.conclude(obstacle.get());
        }
        Ruling ruling = propose(run);
        if (ruling.intent() != null) {
            ruling = obstacle.orElse(ruling);
        }
        for (BiFunction<Deliberation, Ruling, Ruling> check : CHECKS) {
            if (ruling.intent() != null) {
                ruling = check.apply(run, ruling);
            }
        }
        return run.conclude(ruling);
    }

    /** What would refuse any proposal, and so is found out before a model is paid to make one. */
    private static Optional<Ruling> obstacle(Deliberation run) {
        if (run.riskClass() == RiskClass.READS) {
            return Optional.empty();
        }
        return PolicyRules.duplicateReference(run).or(() -> Preflight.paymentServiceRefusal(run));
    }

    private static Ruling propose(Deliberation run) {
        Request request = run.request();
        if (request.order() != null) {
            return Directory.address(run, request.order());
        }
        if (request.refund() != null) {
            return Refunds.fromFields(run, request.refund());
        }
        return run.policy().models().isEmpty() ? RulesReader.propose(run) : new AgentLoop(run).propose();
    }
}
