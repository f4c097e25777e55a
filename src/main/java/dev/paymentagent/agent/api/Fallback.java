package dev.paymentagent.agent.api;

/** The contract of a safer path that was taken. It is shown in the reply and kept in the run. */
public record Fallback(
        String name, String cause, String scope, String qualityLimit, StateRule stateRule, String message) {

    public enum StateRule {
        CONTINUE,
        PAUSE,
        STOP
    }
}
