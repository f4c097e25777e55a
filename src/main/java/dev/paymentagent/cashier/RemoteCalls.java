package dev.paymentagent.cashier;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.circuit.Circuits;
import dev.paymentagent.metrics.Spans;
import dev.paymentagent.model.ChatAgent;
import dev.paymentagent.payment.Words;
import dev.paymentagent.risk.RemoteAgents;
import dev.paymentagent.run.AgentCall;
import dev.paymentagent.run.AgentReply;
import dev.paymentagent.run.ModelCall;
import dev.paymentagent.run.ModelReply;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Calls to models and remote agents, each through its own circuit. */
@Component
class RemoteCalls {

    private final Circuits circuits;
    private final ChatAgent chatAgent;
    private final RemoteAgents agents;
    private final Spans spans;

    RemoteCalls(Circuits circuits, ChatAgent chatAgent, RemoteAgents agents, Spans spans) {
        this.circuits = circuits;
        this.chatAgent = chatAgent;
        this.agents = agents;
        this.spans = spans;
    }

    ModelReply ask(ModelCall call) {
        return circuits.named(call.circuit())
                .call(
                        call.timeout().plus(call.delay()),
                        call.timeout().plus(call.delay()),
                        timeLeft -> spans.around(call.circuit(), () -> chatAgent.ask(call)),
                        reply -> Optional.ofNullable(reply.healthy() ? null : reply.failure())
                                .map(failure -> Words.of(failure.cause())))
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
}
