package dev.paymentagent.decision;

import dev.paymentagent.language.Analysis;
import dev.paymentagent.language.Analysis.Trait;
import dev.paymentagent.language.ReasonToAsk;
import java.util.Optional;

/** Decides one request: code finds what it may mean, the model picks, {@link Resolver} decides, and the rules check the result. */
public final class DecisionEngine {

    private DecisionEngine() {}

    public static Decision decide(Task task, Policy policy, RecordingPort port) {
        RunContext run = RunContext.start(task, policy, port);
        Optional<Outcome> early = Replies.ending(task.request()).or(() -> earlyRefusal(run));
        // A preview reads the text even if the request would be refused, because its job is to show the order.
        if (early.isEmpty() || task.preview()) {
            run.readWithDirectory();
        }
        Optional<Outcome> refusal = early.or(() -> RuleChecks.switchedOff(run));
        if (refusal.isPresent()
                && (!task.preview() || Replies.ending(task.request()).isPresent())) {
            return run.conclude(refusal.get());
        }
        return run.conclude(propose(run).ifPayable(payable -> refusal.orElseGet(() -> check(run, payable))));
    }

    /** Finds what would refuse any proposal, before a model is paid to make one. */
    private static Optional<Outcome> earlyRefusal(RunContext run) {
        if (run.asksAboutPayments()) {
            return Optional.empty();
        }
        return RuleChecks.duplicateReference(run).or(() -> Preflight.paymentServiceRefusal(run));
    }

    private static Outcome propose(RunContext run) {
        if (Replies.payeeHasChanged(run)) {
            return Replies.PAYEE_CHANGED;
        }
        if (run.riskClass() == RiskClass.READS) {
            return PaymentAnswers.total(run)
                    .orElseGet(() -> run.policy().models().isEmpty()
                                    || PaymentAnswers.hasFilter(run.reading())
                                    || run.isForCustomer()
                            ? PaymentAnswers.lookUp(run)
                            : new AgentLoop(run, new TextFindings(run, run.analysis()).find()).propose());
        }
        Findings findings = find(run);
        if (run.ledgerFailed()) {
            return PaymentAnswers.LEDGER_DOWN;
        }
        if (run.request().command() instanceof AgentRequest.Refund
                && findings.parts().payments().isEmpty()) {
            return RequestFindings.NO_SUCH_CHARGE;
        }
        if (run.request().command() instanceof AgentRequest.Refund refund && refund.amount() != null) {
            return RuleChecks.unpayableRefund(refund.amount(), findings)
                    .orElseGet(() -> run.resolve(findings, ModelReading.NONE));
        }
        return needsModel(run, findings)
                ? new AgentLoop(run, findings).propose()
                : run.resolve(findings, ModelReading.NONE);
    }

    private static Findings find(RunContext run) {
        AgentRequest.Command command = run.request().command();
        if (run.document() != null && !run.document().payable()) {
            return DocumentFindings.unpayable();
        } else if (command instanceof AgentRequest.Confirmation confirmation) {
            return RequestFindings.of(run, confirmation.choice().intent());
        } else if (command instanceof AgentRequest.Answer answer) {
            return new AnswerFindings(run, answer).find();
        } else if (run.document() != null) {
            return new DocumentFindings(run, run.readDocument()).find();
        } else if (command instanceof Order order) {
            return RequestFindings.of(run, order);
        } else if (command instanceof AgentRequest.Refund refund) {
            return RequestFindings.ofRefund(run, refund.paymentId(), refund.amount());
        }
        Findings inText = new TextFindings(run, run.analysis()).find();
        return run.isForCustomer() ? TicketFindings.of(run, inText) : inText;
    }

    /** The model reads every instruction that the grammar does not. It also checks a whole order, unless rules come first. */
    private static boolean needsModel(RunContext run, Findings findings) {
        if (!run.hasText()
                || run.document() != null
                || run.policy().models().isEmpty()
                || findings.parts().kinds().isEmpty()) {
            return false;
        }
        Analysis text = run.analysis();
        if (text.isWholeOrder()) {
            return !run.policy().skipsModelForWholeOrders()
                    && (findings.parts().isRefund()
                            || !Alternatives.offered(findings.parts().payees()).isEmpty());
        }
        ReasonToAsk reason = text.reading().reasonToAsk();
        return !text.is(Trait.PARSED) || !(reason == null || reason == ReasonToAsk.NO_AMOUNT || text.day() != null);
    }

    /** Each check may hold or refuse the proposal. None can change what is paid, or release a hold. */
    private static Outcome check(RunContext run, Outcome.Payable proposal) {
        return RuleChecks.check(run, proposal)
                .ifPayable(allowed -> RiskCheck.check(run, allowed))
                .ifPayable(cleared -> Preflight.beforePaying(run, cleared));
    }
}
