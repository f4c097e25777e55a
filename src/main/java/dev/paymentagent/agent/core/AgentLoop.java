package dev.paymentagent.agent.core;

import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.Fallback;
import dev.paymentagent.agent.api.Intent;
import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.agent.api.ModelCall;
import dev.paymentagent.agent.api.ModelReply;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.api.Tool;
import dev.paymentagent.agent.language.ReasonToAsk;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.ErrorCode;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The bounded loop: check the brakes, ask the model, take its turn. It ends in a value, and pays nothing. */
final class AgentLoop {

    private final RunContext run;
    private final ModelCaller models;
    private final Set<Tool> offered = EnumSet.allOf(Tool.class);

    AgentLoop(RunContext run) {
        this.run = run;
        this.models = run.models();
    }

    Outcome propose() {
        run.readBy(DecidedBy.MODEL);
        Optional<Outcome> ruling = Optional.empty();
        boolean afterTurn = true;
        while (ruling.isEmpty()) {
            // Read on every turn, so that switching a tool off reaches a run that is under way.
            run.ask(new Lookups.Tools()).disabled().forEach(offered::remove);
            ruling = brake(afterTurn ? Brakes.ALL : Brakes.BOUNDS);
            if (ruling.isEmpty()) {
                ModelCall call = models.nextTurn(List.copyOf(offered));
                ModelCaller.Answer answer = models.ask(call);
                ModelReply.Failure failure = answer.reply().failure();
                afterTurn = failure == null;
                ruling = failure == null ? new ToolTurn(run, call, answer).take() : withoutModel(failure, call);
            }
        }
        return ruling.get();
    }

    /** Every brake that trips is recorded, and the first acts. */
    private Optional<Outcome> brake(List<Brake> brakes) {
        BrakeInput state = BrakeInput.of(run, offered, models.worstCase(models.nextTurn(List.copyOf(offered))));
        List<BrakeTrip> trips = trips(brakes, state);
        trips.forEach(run::trip);
        Optional<Tool> failing = Brakes.failingTool(state);
        if (failing.isPresent()) {
            offered.remove(failing.get());
            run.fallBack(Fallbacks.withoutTool(failing.get()));
            // Withdrawing the tool answers the repetition, but the run's bounds still hold.
            trips = trips(Brakes.BOUNDS, state);
        }
        return trips.stream()
                .filter(trip -> trip.action() != BrakeTrip.Action.CONTINUE)
                .findFirst()
                .map(trip -> trip.action() == BrakeTrip.Action.ESCALATE
                        ? RunSummary.pause(run, trip.reason())
                        : RunSummary.stop(run, trip.reason()));
    }

    private static List<BrakeTrip> trips(List<Brake> brakes, BrakeInput state) {
        return brakes.stream().flatMap(brake -> brake.check(state).stream()).toList();
    }

    /** Empty when the loop should go on with the next model. */
    private Optional<Outcome> withoutModel(ModelReply.Failure failure, ModelCall call) {
        String cause = "model_" + EnumNames.of(failure.cause());
        if (failure.cause() == ModelReply.Cause.FILTERED) {
            String reason = "The model or its content filter refused this text.";
            run.trip(
                    BrakeTrip.of("policy:content_filter", cause, "refused", "answered", BrakeTrip.Action.STOP, reason));
            return Optional.of(RunSummary.stop(run, reason));
        }
        if (run.outOfTime()) {
            return Optional.of(RunSummary.outOfTime(run));
        }
        if (failure.cause() == ModelReply.Cause.TIMEOUT) {
            run.trip(BrakeTrip.of(
                    "run:latency",
                    "step_timeout",
                    run.elapsed().toMillis() + " ms",
                    call.timeout().toMillis() + " ms",
                    BrakeTrip.Action.FALLBACK,
                    "The model did not answer in time."));
        }
        if (models.advance()) {
            run.fallBack(Fallbacks.secondModel(cause));
            return Optional.empty();
        }
        return Optional.of(byRules(cause, failure));
    }

    private Outcome byRules(String cause, ModelReply.Failure failure) {
        BigDecimal approvalAbove = run.policy().fallbackApprovalAbove();
        Outcome ruling = RulesReader.propose(run);
        Intent intent = ruling.intent();
        if (intent != null) {
            ruling = Grounding.changeOfMind(run, intent.kind(), intent.money().amount())
                    .map(earlier -> earlier.ask(run))
                    .orElse(ruling);
        }
        Fallback.StateRule stateRule = Fallback.StateRule.CONTINUE;
        if (ruling.intent() != null && ruling.intent().money().exceeds(approvalAbove)) {
            stateRule = Fallback.StateRule.PAUSE;
            ruling = ruling.held("The model was unavailable, so a person must confirm the rules reader's reading.");
        } else if (run.reading().reasonToAsk() == ReasonToAsk.NOT_UNDERSTOOD) {
            stateRule = Fallback.StateRule.STOP;
            ruling = Outcome.refuse(
                    ErrorCode.MODEL_UNAVAILABLE,
                    "The model is unavailable, and the rules reader cannot read this text. Try again later, or send"
                            + " amount, currency and payee as JSON."
                            + (failure.cause() == ModelReply.Cause.MISCONFIGURED ? " " + failure.detail() : ""));
        }
        run.fallBack(Fallbacks.rulesReader(cause, approvalAbove, stateRule));
        return ruling;
    }
}
