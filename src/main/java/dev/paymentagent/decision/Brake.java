package dev.paymentagent.decision;

import static dev.paymentagent.rules.BrakeTrip.Action.CONTINUE;
import static dev.paymentagent.rules.BrakeTrip.Action.ESCALATE;
import static dev.paymentagent.rules.BrakeTrip.Action.FALLBACK;
import static dev.paymentagent.rules.BrakeTrip.Action.STOP;

import dev.paymentagent.rules.BrakeTrip;
import java.util.Optional;

/** Every reason for which a brake can trip, with the name and trigger under which it is recorded, and its usual action. */
enum Brake {
    MAX_ITERATIONS("loop:max_iterations", "turn_limit", STOP),
    NO_PROGRESS("loop:no_progress", "same_calls_same_results", STOP),
    SPIN("loop:spin", "short_turns_without_new_facts", STOP),
    MAX_COST("run:max_cost_usd", "budget_would_be_passed", ESCALATE),
    MAX_TOKENS("run:max_tokens", "budget_would_be_passed", ESCALATE),
    RUN_DEADLINE("run:latency", "run_deadline", STOP),
    MODEL_TIMEOUT("run:latency", "step_timeout", FALLBACK),
    INVALID_OUTPUT("output:schema", "output_rejected", STOP),
    CONFLICTING_CALLS("output:schema", "conflicting_calls", ESCALATE),
    UNGROUNDED_OUTPUT("output:grounding", "output_rejected", STOP),
    TEXT_FORBIDS_PAYMENT("output:grounding", "text_vetoes_payment", STOP),
    READINGS_DIFFER("output:grounding", "readings_differ", ESCALATE),
    DOUBTFUL_DOCUMENT("policy:document", "not_an_open_bill", ESCALATE),
    ACCOUNT_DIFFERS("policy:bank_account", "account_differs", ESCALATE),
    NO_MATCH("retrieval:coverage", "no_match", ESCALATE),
    SEVERAL_MATCHES("retrieval:coverage", "conflicting_matches", ESCALATE),
    HANDED_BACK("handoff:loop", "passed_back", ESCALATE),
    TOO_MANY_HANDOFFS("handoff:loop", "too_many_handoffs", ESCALATE),
    CONTENT_FILTER("policy:content_filter", "model_filtered", STOP),
    TOOL_NOT_OFFERED("policy:tool_not_offered", "denied", CONTINUE);

    final String recordedName;
    private final String trigger;
    private final BrakeTrip.Action action;

    Brake(String recordedName, String trigger, BrakeTrip.Action action) {
        this.recordedName = recordedName;
        this.trigger = trigger;
        this.action = action;
    }

    BrakeTrip trip(Object observed, Object threshold, String reason) {
        return BrakeTrip.of(recordedName, trigger, observed, threshold, action, reason);
    }

    Optional<BrakeTrip> tripIf(boolean condition, Object observed, Object threshold, String reason) {
        return condition ? Optional.of(trip(observed, threshold, reason)) : Optional.empty();
    }
}
