package dev.paymentagent.run;

import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.decision.RecordingPort;
import dev.paymentagent.payment.RunEvent;
import dev.paymentagent.rules.BrakeTrip;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A brake or a circuit that fired in a run. */
record Firing(String breaker, String trigger) {

    /** The first firing of each brake and circuit. */
    static List<Firing> in(List<RunEvent> events) {
        Map<String, Firing> first = new LinkedHashMap<>();
        events.stream()
                .flatMap(event -> of(event).stream())
                .forEach(firing -> first.putIfAbsent(firing.breaker(), firing));
        return List.copyOf(first.values());
    }

    private static Optional<Firing> of(RunEvent event) {
        if (event.data() instanceof BrakeTrip trip) {
            return Optional.of(new Firing(trip.name(), trip.trigger()));
        }
        if (event.data() instanceof CircuitSnapshot circuit) {
            return Optional.of(new Firing(circuit.name(), event.type()));
        }
        return event.data() instanceof RecordingPort.Asked asked
                        && asked.answer() instanceof CircuitSnapshot circuit
                        && !circuit.admitting()
                ? Optional.of(new Firing(circuit.name(), "circuit_refused"))
                : Optional.empty();
    }
}
