package dev.paymentagent.rules;

/** A brake that fired, or a rule that was broken. {@code reason} may be shown to the caller. */
public record BrakeTrip(String name, String trigger, String observed, String threshold, Action action, String reason) {

    public enum Action {
        CONTINUE,
        FALLBACK,
        ESCALATE,
        STOP
    }

    public BrakeTrip with(Action other) {
        return new BrakeTrip(name, trigger, observed, threshold, other, reason);
    }

    public static BrakeTrip of(
            String name, String trigger, Object observed, Object threshold, Action action, String reason) {
        return new BrakeTrip(name, trigger, observed.toString(), threshold.toString(), action, reason);
    }
}
