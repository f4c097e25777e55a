package dev.paymentagent.agent.api;

/** A brake that fired. {@code reason} is fit for the user. */
public record BrakeTrip(String name, String trigger, String observed, String threshold, Action action, String reason) {

    public enum Action {
        CONTINUE,
        FALLBACK,
        ESCALATE,
        STOP
    }

    public static BrakeTrip of(
            String name, String trigger, Object observed, Object threshold, Action action, String reason) {
        return new BrakeTrip(name, trigger, observed.toString(), threshold.toString(), action, reason);
    }
}
