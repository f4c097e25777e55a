package dev.paymentagent.decision;

import dev.paymentagent.caller.Tool;
import dev.paymentagent.caller.ToolCall;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.language.Analysis;
import dev.paymentagent.language.ReasonToAsk;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.rules.BrakeTrip;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Checks the brakes, asks the model and handles its reply, until there is an outcome. It pays nothing. */
final class AgentLoop {

    private final RunContext run;
    private final Findings findings;
    private final ModelCaller models;
    private final Set<Tool> offered = EnumSet.allOf(Tool.class);
    private boolean lastCallFailed;

    AgentLoop(RunContext run, Findings findings) {
        this.findings = findings;
        this.run = run;
        this.models = run.models();
        offered.removeIf(run.policy()::withholds);
        // A plain order to pay has no use for it, and each tool makes the prompt longer.
        if (run.riskClass() == RiskClass.PAYMENTS && run.analysis().is(Analysis.Trait.PARSED)) {
            offered.remove(Tool.FIND_CHARGES);
        }
    }

    Outcome propose() {
        run.setDecidedBy(DecidedBy.MODEL);
        Optional<Outcome> outcome = Optional.empty();
        while (outcome.isEmpty()) {
            run.disabledTools().forEach(offered::remove);
            outcome = applyBrakes().or(this::askModel);
        }
        return outcome.get();
    }

    /** Records every brake that trips, and acts on the first. */
    private Optional<Outcome> applyBrakes() {
        List<Tool> tools = List.copyOf(offered);
        Brakes brakes = new Brakes(run, tools, models.worstCase(nextTurn(tools)));
        List<BrakeTrip> trips = lastCallFailed ? brakes.limits() : brakes.all();
        trips.forEach(run::trip);
        Optional<Tool> failing = brakes.failingTool();
        if (failing.isPresent()) {
            offered.remove(failing.get());
            run.fallBack(Fallbacks.withoutTool(failing.get()));
            // Withdrawing the tool ends the repetition, so only the run's limits can still stop it.
            trips = brakes.limits();
        }
        return trips.stream()
                .filter(trip -> trip.action() != BrakeTrip.Action.CONTINUE)
                .findFirst()
                .map(trip -> trip.action() == BrakeTrip.Action.ESCALATE
                        ? RunSummary.pause(run, trip.reason())
                        : RunSummary.stop(run, trip.reason()));
    }

    /** Returns nothing if the loop should go on. */
    private Optional<Outcome> askModel() {
        ModelCall call = nextTurn(List.copyOf(offered));
        ModelCaller.Answer answer = models.ask(call);
        ModelReply.Failure failure = answer.reply().failure();
        lastCallFailed = failure != null;
        return failure == null ? new ReplyHandler(run, findings, call, answer).handle() : afterFailure(failure, call);
    }

    private Optional<Outcome> afterFailure(ModelReply.Failure failure, ModelCall call) {
        if (failure.cause() == ModelReply.Cause.FILTERED) {
            String reason = "The model or its content filter refused this text.";
            run.trip(Brake.CONTENT_FILTER.trip("refused", "answered", reason));
            return Optional.of(RunSummary.stop(run, reason));
        }
        if (run.outOfTime()) {
            return Optional.of(RunSummary.outOfTime(run));
        }
        if (failure.cause() == ModelReply.Cause.TIMEOUT) {
            run.trip(Brake.MODEL_TIMEOUT.trip(
                    run.elapsed().toMillis() + " ms",
                    call.timeout().toMillis() + " ms",
                    "The model did not answer in time."));
        }
        String cause = "model_" + EnumNames.of(failure.cause());
        if (models.switchToNextModel()) {
            run.fallBack(Fallbacks.secondModel(cause));
            return Optional.empty();
        }
        return Optional.of(fallBackToRulesReader(cause, failure));
    }

    private Outcome fallBackToRulesReader(String cause, ModelReply.Failure failure) {
        BigDecimal approvalAbove = run.policy().fallbackApprovalAbove();
        run.setDecidedBy(DecidedBy.RULES);
        Outcome outcome = run.riskClass() == RiskClass.READS
                ? PaymentAnswers.lookUp(run)
                : run.resolve(
                        findings,
                        new ModelReading(
                                List.of(),
                                run.toolCalls().filter(ToolCall::movesMoney).toList(),
                                null));
        Fallback.StateRule stateRule = Fallback.StateRule.CONTINUE;
        if (outcome instanceof Outcome.Payable proposal
                && proposal.intent().money().exceeds(approvalAbove)) {
            stateRule = Fallback.StateRule.PAUSE;
            outcome = proposal.held("The model was unavailable, so a person must confirm the rules reader's reading.");
        } else if (run.reading().reasonToAsk() == ReasonToAsk.NOT_UNDERSTOOD) {
            String remedy = failure.cause() == ModelReply.Cause.MISCONFIGURED ? " " + failure.detail() : "";
            if (!findings.parts().offers().isEmpty()) {
                outcome = Outcome.clarify(outcome.message() + remedy);
            } else {
                stateRule = Fallback.StateRule.STOP;
                outcome = Outcome.refuse(
                        ErrorCode.MODEL_UNAVAILABLE,
                        "The model is unavailable, and the rules reader cannot read this text. Try again later, or send"
                                + " amount, currency and payee as JSON." + remedy);
            }
        }
        run.fallBack(Fallbacks.rulesReader(cause, approvalAbove, stateRule));
        return outcome;
    }

    private ModelCall nextTurn(List<Tool> tools) {
        return models.nextTurn(Prompts.user(run.text(), findings), tools);
    }
}
