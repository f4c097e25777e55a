package dev.paymentagent.agent.core;

import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.Decision;
import dev.paymentagent.agent.api.Document;
import dev.paymentagent.agent.api.Order;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.agent.api.RecordingPort;
import dev.paymentagent.agent.api.RiskClass;
import dev.paymentagent.agent.api.Task;
import java.util.Optional;

/** Decides one request: it gets a proposal from the model, the rules reader or the request's fields, and checks it. */
public final class DecisionEngine {

    private DecisionEngine() {}

    public static Decision decide(Task task, Policy policy, RecordingPort port) {
        RunContext run = RunContext.start(task, policy, port);
        Optional<Outcome> refusal = earlyRefusal(run);
        // A preview reads the text even if the request would be refused, because its job is to show the order.
        if (refusal.isEmpty() || task.preview()) {
            run.readWithDirectory();
            refusal = refusal.or(() -> PolicyRules.switchedOff(run));
        }
        if (refusal.isPresent() && !task.preview()) {
            return run.conclude(refusal.get());
        }
        Outcome proposal = DocumentOrder.unlessPayable(run).orElseGet(() -> propose(run));
        if (proposal instanceof Outcome.Payable payable && task.preview()) {
            run.setQuestion(DraftBuilder.confirming(payable.intent(), run.text()));
        } else if (proposal instanceof Outcome.Clarify && run.question().isEmpty() && !policy.followsFirstRules()) {
            run.setQuestion(FirstQuestion.about(run));
        }
        Optional<Outcome> refused = refusal;
        return run.conclude(
                PaymentTimes.apply(run, proposal).ifPayable(payable -> refused.orElseGet(() -> check(run, payable))));
    }

    /** Finds what would refuse any proposal, before a model is paid to make one. */
    private static Optional<Outcome> earlyRefusal(RunContext run) {
        if (run.riskClass() == RiskClass.READS) {
            return Optional.empty();
        }
        return PolicyRules.duplicateReference(run).or(() -> Preflight.paymentServiceRefusal(run));
    }

    private static Outcome propose(RunContext run) {
        if (run.request().command() instanceof AgentRequest.Confirmation confirmation) {
            return ChoiceResolver.resolve(run, confirmation.choice().intent());
        }
        if (run.request().command() instanceof AgentRequest.Answer answer) {
            return AnswerResolver.resolve(run, answer);
        }
        Document document = run.document();
        if (document != null) {
            return DocumentOrder.propose(run, document);
        }
        if (run.request().command() instanceof Order order) {
            return PayeeResolver.resolve(run, order);
        }
        if (run.request().command() instanceof AgentRequest.Refund refund) {
            return RefundResolver.fromFields(run, refund);
        }
        return PaymentAnswers.total(run)
                .orElseGet(() -> run.policy().models().isEmpty() || !ModelReading.couldMatter(run)
                        ? RulesReader.propose(run)
                        : new AgentLoop(run).propose());
    }

    /** Each check may hold or refuse the proposal. None can change what is paid, or release a hold. */
    private static Outcome check(RunContext run, Outcome.Payable proposal) {
        return PolicyRules.check(run, proposal)
                .ifPayable(allowed -> DocumentOrder.holdIfAccountDiffers(run, allowed))
                .ifPayable(allowed -> RiskCheck.check(run, allowed))
                .ifPayable(cleared -> Preflight.beforePaying(run, cleared));
    }
}
