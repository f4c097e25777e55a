package dev.paymentagent.agent;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.api.AgentCall;
import dev.paymentagent.agent.api.AgentReply;
import dev.paymentagent.agent.api.ModelCall;
import dev.paymentagent.agent.api.ModelReply;
import dev.paymentagent.agent.api.RecordingPort;
import dev.paymentagent.agent.api.RunEvent;
import dev.paymentagent.agent.risk.RemoteAgents;
import dev.paymentagent.agent.springai.ChatModelClient;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.circuit.state.CircuitState;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.metrics.Spans;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Calls to models and remote agents, each through its own circuit. */
@Component
class RemoteCalls {

    private final CircuitRegistry circuits;
    private final ChatModelClient chatModelClient;
    private final RemoteAgents agents;
    private final Spans spans;
    private final Clock clock;

    RemoteCalls(
            CircuitRegistry circuits, ChatModelClient chatModelClient, RemoteAgents agents, Spans spans, Clock clock) {
        this.circuits = circuits;
        this.chatModelClient = chatModelClient;
        this.agents = agents;
        this.spans = spans;
        this.clock = clock;
    }

    /** What the decider never sees of a pass's calls: the models' parameters, and what the calls did to the circuits. */
    List<RunEvent> notesOn(List<RunEvent> pass) {
        Set<String> models = new LinkedHashSet<>();
        Map<String, String> fired = new LinkedHashMap<>();
        for (RunEvent event : pass) {
            if (!(event.data() instanceof RecordingPort.Asked asked)) {
                continue;
            }
            if (asked.question() instanceof ModelCall call && asked.answer() instanceof ModelReply reply) {
                models.add(call.circuit());
                boolean refused = reply.failure() != null && reply.failure().cause() == ModelReply.Cause.CIRCUIT_OPEN;
                firing(call.circuit(), reply.healthy(), refused)
                        .ifPresent(type -> fired.putIfAbsent(call.circuit(), type));
            } else if (asked.question() instanceof AgentCall call && asked.answer() instanceof AgentReply reply) {
                String circuit = AgentCall.circuitOf(call.agent());
                firing(circuit, reply.healthy(), "circuit_open".equals(reply.cause()))
                        .ifPresent(type -> fired.putIfAbsent(circuit, type));
            }
        }
        List<RunEvent> notes = new ArrayList<>();
        for (String circuit : models) {
            Map<String, Object> parameters = chatModelClient.parameters(circuit);
            if (!parameters.isEmpty()) {
                notes.add(RunEvent.outsideRun(
                        "model_parameters", clock.instant(), Map.of("circuit", circuit, "parameters", parameters)));
            }
        }
        fired.forEach((circuit, type) -> notes.add(RunEvent.outsideRun(
                type, clock.instant(), circuits.named(circuit).snapshot())));
        return notes;
    }

    ModelReply ask(ModelCall call) {
        return circuits.named(call.circuit())
                .call(
                        call.timeout().plus(call.delay()),
                        call.timeout().plus(call.delay()),
                        timeLeft -> spans.around(call.circuit(), () -> chatModelClient.ask(call)),
                        reply -> Optional.ofNullable(reply.healthy() ? null : reply.failure())
                                .map(failure -> EnumNames.of(failure.cause())))
                .orElseGet(() -> ModelReply.failed(ModelReply.Cause.CIRCUIT_OPEN, "The model's circuit is open."));
    }

    AgentReply ask(AgentCall call) {
        return circuits.named(AgentCall.circuitOf(call.agent()))
                .call(
                        call.timeout(),
                        call.timeout(),
                        timeLeft -> spans.around(AgentCall.circuitOf(call.agent()), () -> agents.ask(call)),
                        reply -> reply.healthy()
                                ? Optional.empty()
                                : Optional.of(requireNonNullElse(reply.cause(), "failed")))
                .orElseGet(() -> AgentReply.without(AgentReply.Verdict.FAILED, "circuit_open"));
    }

    private Optional<String> firing(String circuit, boolean healthy, boolean refused) {
        if (refused) {
            return Optional.of("circuit_refused");
        }
        return !healthy && circuits.named(circuit).snapshot().state() == CircuitState.OPEN
                ? Optional.of("circuit_opened")
                : Optional.empty();
    }
}
