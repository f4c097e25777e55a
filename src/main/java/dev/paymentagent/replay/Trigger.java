package dev.paymentagent.replay;

import dev.paymentagent.circuit.CircuitSnapshot;
import java.util.List;
import java.util.Optional;

/** A brake that fired, or a circuit that opened or refused a call. {@code ref} points to the event that says so. */
public record Trigger(String breaker, String trigger, String reason, String observed, String threshold, String ref) {
    static Optional<Trigger> in(RecordedEvent event) {
        if (event.isBrake()) {
            return Optional.of(new Trigger(
                    event.text("name"),
                    event.text("trigger"),
                    event.text("reason"),
                    event.text("observed"),
                    event.text("threshold"),
                    event.ref()));
        }
        if (event.is("circuit_opened", "circuit_refused")) {
            return Optional.of(ofCircuit(event, event.type(), ""));
        }
        boolean refused =
                event.is("circuit_snapshot") && event.text("answer/admitting").equals("false");
        return refused ? Optional.of(ofCircuit(event, "circuit_refused", "answer/")) : Optional.empty();
    }

    /** The trigger that best explains why the run ended as it did. */
    static Optional<RecordedEvent> decisive(List<RecordedEvent> events) {
        List<String> endings = events.stream()
                .filter(event -> event.is("decision", "overruled"))
                .map(event -> event.text("ruling/message") + event.text("message"))
                .toList();
        List<RecordedEvent> fired =
                events.stream().filter(event -> in(event).isPresent()).toList();
        return fired.stream()
                .filter(event -> in(event).orElseThrow().explains(endings))
                .reduce((earlier, later) -> later)
                .or(() -> fired.stream().filter(event -> !event.isBrake()).findFirst())
                .or(() -> fired.stream().findFirst());
    }

    /** A brake explains the end if the outcome quotes its reason. The payment circuit always does, as it has no fallback. */
    private boolean explains(List<String> endings) {
        return breaker.equals(CircuitSnapshot.PAYMENT_SERVICE)
                || endings.stream().anyMatch(message -> message.contains(reason));
    }

    private static Trigger ofCircuit(RecordedEvent event, String trigger, String snapshot) {
        String name = event.text(snapshot + "name");
        String what = trigger.equals("circuit_opened")
                ? "opened when this run's call failed"
                : event.text(snapshot + "forced").equals("true")
                        ? "refused the call, because an operator holds it open"
                        : "refused the call";
        return new Trigger(
                name,
                trigger,
                "The circuit " + name + " " + what + ".",
                event.text(snapshot + "failure_count"),
                event.text(snapshot + "threshold"),
                event.ref());
    }
}
