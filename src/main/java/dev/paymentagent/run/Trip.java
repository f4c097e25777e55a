package dev.paymentagent.run;

/** A brake that fired. {@code reason} is fit for the user. */
public record Trip(String name, String trigger, String observed, String threshold, Action action, String reason) {

    public enum Action {
        CONTINUE,
        FALLBACK,
        ESCALATE,
        STOP
    }

    public static Trip of(
            String name, String trigger, Object observed, Object threshold, Action action, String reason) {
        return new Trip(name, trigger, observed.toString(), threshold.toString(), action, reason);
    }
}
