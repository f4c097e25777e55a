package dev.paymentagent.decision;

import dev.paymentagent.caller.Tool;
import dev.paymentagent.decision.Fallback.StateRule;
import java.math.BigDecimal;

/** Describes each fallback. A fallback is never allowed to do more than the path that it replaces. */
final class Fallbacks {

    /** A decision with this fallback may be held for approval, and must otherwise be refused. */
    public static final Fallback APPROVAL_ONLY = new Fallback(
            Fallback.Name.APPROVAL_ONLY,
            "circuit_open",
            "This payment",
            "It is accepted only if it needs approval",
            StateRule.PAUSE,
            "The payment service is unavailable, so only a payment that waits for approval is accepted.");

    public static final Fallback WAIT_FOR_PROVIDER = new Fallback(
            Fallback.Name.WAIT_FOR_PROVIDER,
            "circuit_open",
            "This payment",
            "It is sent once the payment service is back, and ends unpaid if that takes longer than wait_up_to",
            StateRule.PAUSE,
            "The payment service is unavailable, so the payment waits for it.");

    private Fallbacks() {}

    static Fallback failClosed() {
        return new Fallback(
                Fallback.Name.FAIL_CLOSED,
                "circuit_open",
                "All payments and refunds",
                "Nothing is paid, and nothing is queued to be paid later",
                StateRule.STOP,
                Outcome.CIRCUIT_OPEN);
    }

    static Fallback secondModel(String cause) {
        return new Fallback(
                Fallback.Name.FALLBACK_MODEL,
                cause,
                "Reading this instruction",
                "Held to the same grounding, limits and budget as the first model",
                StateRule.CONTINUE,
                "The first model is unavailable, so a second model read the instruction.");
    }

    static Fallback rulesReader(String cause, BigDecimal approvalAbove, StateRule stateRule) {
        return new Fallback(
                Fallback.Name.RULES_READER,
                cause,
                "Reading this instruction",
                "Plain English orders only; amounts above " + approvalAbove + " wait for approval",
                stateRule,
                "The model is unavailable, so the rules reader read the instruction.");
    }

    static Fallback documentWithoutModel(BigDecimal approvalAbove, boolean held) {
        return new Fallback(
                Fallback.Name.RULES_READER,
                "model_unavailable",
                "Reading this document",
                "Labels and stamps only; amounts above " + approvalAbove + " wait for approval",
                held ? StateRule.PAUSE : StateRule.CONTINUE,
                "The model gave no answer, so only code read the document.");
    }

    static Fallback withoutTool(Tool tool) {
        return new Fallback(
                Fallback.Name.WITHOUT_TOOL,
                tool.toolName() + "_failed",
                "The rest of this run",
                "The model goes on without " + tool.toolName() + ", and must ask for what it lacks",
                StateRule.CONTINUE,
                tool.toolName() + " kept failing and was withdrawn.");
    }

    static Fallback humanReview(String cause, String message) {
        return new Fallback(
                Fallback.Name.HUMAN_REVIEW,
                cause,
                "This payment",
                "Nothing is paid until a person approves; an earlier score is shown but never paid on",
                StateRule.PAUSE,
                message);
    }
}
