package dev.paymentagent.decision;

/**
 * A safer path that a run took when its usual one failed. It is shown in the reply and stored with the run.
 *
 * @param scope what the fallback applies to
 * @param qualityLimit what it cannot do
 * @param stateRule whether the run goes on, waits for a person or ends
 */
public record Fallback(
        Name name, String cause, String scope, String qualityLimit, StateRule stateRule, String message) {

    public enum Name {
        FAIL_CLOSED,
        APPROVAL_ONLY,
        WAIT_FOR_PROVIDER,
        FALLBACK_MODEL,
        RULES_READER,
        WITHOUT_TOOL,
        HUMAN_REVIEW
    }

    public enum StateRule {
        CONTINUE,
        PAUSE,
        STOP
    }
}
