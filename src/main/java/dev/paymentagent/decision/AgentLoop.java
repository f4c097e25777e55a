package dev.paymentagent.decision;

import dev.paymentagent.language.Doubt;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.Words;
import dev.paymentagent.run.Code;
import dev.paymentagent.run.Fallback;
import dev.paymentagent.run.Intent;
import dev.paymentagent.run.Lookups;
import dev.paymentagent.run.ModelCall;
import dev.paymentagent.run.ModelReply;
import dev.paymentagent.run.Ruling;
import dev.paymentagent.run.Tool;
import dev.paymentagent.run.Trip;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The bounded loop: check the brakes, ask the model, take its turn. It ends in a value, and pays nothing. */
final class AgentLoop {

    private final Deliberation run;
    private final Models models;
    private final Set<Tool> offered = EnumSet.allOf(Tool.class);

    AgentLoop(Deliberation run) {
        this.run = run;
        this.models = run.models();
    }

    Ruling propose() {
        run.readBy(DecidedBy.MODEL);
        Optional<Ruling> ruling = Optional.empty();
        boolean afterTurn = true;
        while (ruling.isEmpty()) {
            // Read on every turn, so that switching a tool off reaches a run that is under way.
            run.ask(new Lookups.Tools()).disabled().forEach(offered::remove);
            ruling = brake(afterTurn ? Brakes.ALL : Brakes.BOUNDS);
            if (ruling.isEmpty()) {
                ModelCall call = models.nextTurn(List.copyOf(offered));
                Models.Answer answer = models.ask(call);
                ModelReply.Failure failure = answer.reply().failure();
                afterTurn = failure == null;
                ruling = failure == null ? new ToolTurn(run, call, answer).take() : withoutModel(failure, call);
            }
        }
        return ruling.get();
    }

    /** Every brake that trips is recorded, and the first acts. */
    private Optional<Ruling> brake(List<Brake> brakes) {
        RunState state = RunState.of(run, offered, models.worstCase(models.nextTurn(List.copyOf(offered))));
        List<Trip> trips = trips(brakes, state);
        trips.forEach(run::trip);
        Optional<Tool> failing = Brakes.failingTool(state);
        if (failing.isPresent()) {
            offered.remove(failing.get());
            run.fallBack(Fallbacks.withoutTool(failing.get()));
            // Withdrawing the tool answers the repetition, but the run's bounds still hold.
            trips = trips(Brakes.BOUNDS, state);
        }
        return trips.stream()
                .filter(trip -> trip.action() != Trip.Action.CONTINUE)
                .findFirst()
                .map(trip -> trip.action() == Trip.Action.ESCALATE
                        ? Progress.pause(run, trip.reason())
                        : Progress.stop(run, trip.reason()));
    }

    private static List<Trip> trips(List<Brake> brakes, RunState state) {
        return brakes.stream().flatMap(brake -> brake.check(state).stream()).toList();
    }

    /** Empty when the loop should go on with the next model. */
    private Optional<Ruling> withoutModel(ModelReply.Failure failure, ModelCall call) {
        String cause = "model_" + Words.of(failure.cause());
        if (failure.cause() == ModelReply.Cause.FILTERED) {
            String reason = "The model or its content filter refused this text.";
            run.trip(Trip.of("policy:content_filter", cause, "refused", "answered", Trip.Action.STOP, reason));
            return Optional.of(Progress.stop(run, reason));
        }
        if (run.outOfTime()) {
            return Optional.of(Progress.outOfTime(run));
        }
        if (failure.cause() == ModelReply.Cause.TIMEOUT) {
            run.trip(Trip.of(
                    "run:latency",
                    "step_timeout",
                    run.elapsed().toMillis() + " ms",
                    call.timeout().toMillis() + " ms",
                    Trip.Action.FALLBACK,
                    "The model did not answer in time."));
        }
        if (models.advance()) {
            run.fallBack(Fallbacks.secondModel(cause));
            return Optional.empty();
        }
        return Optional.of(byRules(cause, failure));
    }

    private Ruling byRules(String cause, ModelReply.Failure failure) {
        BigDecimal approvalAbove = run.policy().fallbackApprovalAbove();
        Ruling ruling = RulesReader.propose(run);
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
        } else if (run.reading().doubt() == Doubt.NOT_UNDERSTOOD) {
            stateRule = Fallback.StateRule.STOP;
            ruling = Ruling.refuse(
                    Code.MODEL_UNAVAILABLE,
                    "The model is unavailable, and the rules reader cannot read this text. Try again later, or send"
                            + " amount, currency and payee as JSON."
                            + (failure.cause() == ModelReply.Cause.MISCONFIGURED ? " " + failure.detail() : ""));
        }
        run.fallBack(Fallbacks.rulesReader(cause, approvalAbove, stateRule));
        return ruling;
    }
}
