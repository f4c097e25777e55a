package dev.paymentagent.agent;

import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.circuit.CircuitState;
import dev.paymentagent.decision.AgentCall;
import dev.paymentagent.decision.AgentReply;
import dev.paymentagent.decision.ModelCall;
import dev.paymentagent.decision.ModelReply;
import dev.paymentagent.decision.RecordingPort;
import dev.paymentagent.payment.RunEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Run events for what the decision engine cannot see: each model's parameters, and the circuits that its calls tripped. */
final class RemoteCallEvents {

    private record Call(String circuit, boolean healthy, boolean refused) {}

    private RemoteCallEvents() {}

    static List<RunEvent> about(
            List<RunEvent> recorded, ChatModelClient chatModel, CircuitRegistry circuits, Instant now) {
        List<Call> calls =
                recorded.stream().flatMap(event -> callIn(event).stream()).toList();
        List<RunEvent> events = new ArrayList<>();
        for (String circuit : calls.stream().map(Call::circuit).distinct().toList()) {
            Map<String, Object> parameters = chatModel.parameters(circuit);
            if (!parameters.isEmpty()) {
                events.add(RunEvent.outsideRun(
                        "model_parameters", now, Map.of("circuit", circuit, "parameters", parameters)));
            }
        }
        Set<String> tripped = new HashSet<>();
        for (Call call : calls.stream().filter(call -> !call.healthy()).toList()) {
            CircuitSnapshot circuit = circuits.named(call.circuit()).snapshot();
            if ((call.refused() || circuit.state() == CircuitState.OPEN) && tripped.add(call.circuit())) {
                events.add(RunEvent.outsideRun(call.refused() ? "circuit_refused" : "circuit_opened", now, circuit));
            }
        }
        return events;
    }

    private static Optional<Call> callIn(RunEvent event) {
        if (!(event.data() instanceof RecordingPort.Asked asked)) {
            return Optional.empty();
        }
        if (asked.question() instanceof ModelCall call && asked.answer() instanceof ModelReply reply) {
            boolean refused = reply.equals(ModelReply.CIRCUIT_OPEN);
            return Optional.of(new Call(call.circuit(), reply.healthy(), refused));
        }
        if (asked.question() instanceof AgentCall call && asked.answer() instanceof AgentReply reply) {
            return Optional.of(new Call(
                    AgentCall.circuitOf(call.agent()), reply.healthy(), reply.equals(AgentReply.CIRCUIT_OPEN)));
        }
        return Optional.empty();
    }
}
