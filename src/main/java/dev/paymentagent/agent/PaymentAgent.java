package dev.paymentagent.agent;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.admission.ModelPermits;
import dev.paymentagent.admission.Ticket;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.decision.AgentCall;
import dev.paymentagent.decision.AgentReply;
import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.DecisionEngine;
import dev.paymentagent.decision.Lookups;
import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.decision.ModelCall;
import dev.paymentagent.decision.ModelReply;
import dev.paymentagent.decision.Policy;
import dev.paymentagent.decision.Query;
import dev.paymentagent.decision.RecordingPort;
import dev.paymentagent.decision.Task;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.language.Names;
import dev.paymentagent.payment.RunEvent;
import dev.paymentagent.remote.Spans;
import dev.paymentagent.run.DecidedRun;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.Submission;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.stereotype.Service;

/**
 * Decides what a request asks for. The model chooses a tool, and {@link DecisionEngine} checks that choice against the
 * text, the brakes and the policy. The result is only a value: the agent stores nothing and moves no money.
 */
@Service
public class PaymentAgent {

    private final ChatModelClient chatModel;
    private final RiskAgentClient riskAgents;
    private final LookupService lookups;
    private final PolicyRegistry policies;
    private final CircuitRegistry circuits;
    private final Spans spans;
    private final Clock clock;
    private final ModelPermits permits;

    PaymentAgent(
            ChatModelClient chatModel,
            RiskAgentClient riskAgents,
            LookupService lookups,
            PolicyRegistry policies,
            CircuitRegistry circuits,
            Spans spans,
            Clock clock,
            ModelPermits permits) {
        this.chatModel = chatModel;
        this.riskAgents = riskAgents;
        this.lookups = lookups;
        this.policies = policies;
        this.circuits = circuits;
        this.spans = spans;
        this.clock = clock;
        this.permits = permits;
    }

    /** @param beforeWaiting runs before the first call to a model or a risk agent, if there is one */
    public DecidedRun decide(String runId, Submission submission, Runnable beforeWaiting) {
        return start(runId, submission, false, beforeWaiting);
    }

    /** Decides as usual, but reads the order even if an open circuit or a rule would refuse it. */
    public DecidedRun preview(String runId, Submission submission) {
        return start(runId, submission, true, () -> {});
    }

    /** Carries a paused run on from its last turn, with more budget. */
    public DecidedRun resume(Run paused, String approver, ModelBudget more) {
        Task before = paused.resumption();
        ModelBudget budget = requireNonNull(before.budget()).plus(more);
        List<RunEvent> events = new ArrayList<>();
        events.add(RunEvent.outsideRun("resumed", clock.instant(), Map.of("by", approver, "more", more)));
        PolicyRegistry.Stored policy = policies.stored(paused.origin().caller());
        DecidedRun pass = run(
                paused.id(),
                new Submission(before.request(), paused.origin(), budget),
                new Task(before.request(), policy.id(), false, before.turns(), before.spent(), budget),
                policy.policy(),
                () -> {});
        events.addAll(pass.events());
        return new DecidedRun(
                paused.id(),
                pass.submission(),
                pass.decision(),
                events,
                paused.resumes() + 1,
                approver,
                paused.createdAt());
    }

    private DecidedRun start(String runId, Submission submission, boolean preview, Runnable beforeWaiting) {
        PolicyRegistry.Stored policy = policies.stored(submission.request().caller());
        Task task =
                new Task(submission.request(), policy.id(), preview, List.of(), ModelBudget.NONE, submission.budget());
        return run(runId, submission, task, policy.policy(), beforeWaiting);
    }

    private DecidedRun run(String runId, Submission submission, Task task, Policy policy, Runnable beforeWaiting) {
        Instant startedAt = clock.instant();
        String caller = task.request().caller();
        AtomicBoolean permitted = new AtomicBoolean();
        RecordingPort port = new RecordingPort(
                new LivePort(
                        query -> {
                            if (!(query instanceof Lookups.Lookup) && !permitted.get()) {
                                permits.take(caller, query instanceof ModelCall);
                                permitted.set(true);
                                beforeWaiting.run();
                            }
                            return answer(query, task.request(), runId, submission.documentText());
                        },
                        clock),
                clock);
        Decision decision;
        try {
            decision = DecisionEngine.decide(task, policy, port);
        } finally {
            if (permitted.get()) {
                permits.giveBack(caller);
            }
        }
        List<RunEvent> events = new ArrayList<>(port.events());
        events.addAll(RemoteCallEvents.about(port.events(), chatModel, circuits, clock.instant()));
        return new DecidedRun(runId, submission, decision, events, 0, null, startedAt);
    }

    /** Answers one of the engine's queries. Each answer is recorded, so that the run can be replayed. */
    private Object answer(Query<?> query, AgentRequest request, String runId, String documentText) {
        if (query instanceof ModelCall call) {
            return askModel(call.attachment() == null ? call : call.followedBy(documentText));
        }
        if (query instanceof Lookups.InDocument lookup) {
            return new Lookups.DocumentValues(lookup.values().stream()
                    .filter(value -> Names.mentions(documentText, value))
                    .toList());
        }
        return query instanceof AgentCall call ? askRiskAgent(call) : lookups.answer(query, request, runId);
    }

    /** Offers the tools to the model, and returns its choice. */
    private ModelReply askModel(ModelCall call) {
        return throughCircuit(
                        call.circuit(),
                        call.timeout().plus(call.delay()),
                        () -> chatModel.ask(call),
                        reply -> Optional.ofNullable(reply.healthy() ? null : reply.failure())
                                .map(failure -> EnumNames.of(failure.cause())))
                .orElse(ModelReply.CIRCUIT_OPEN);
    }

    private AgentReply askRiskAgent(AgentCall call) {
        return throughCircuit(
                        AgentCall.circuitOf(call.agent()),
                        call.timeout(),
                        () -> riskAgents.ask(call),
                        reply -> reply.healthy()
                                ? Optional.empty()
                                : Optional.of(requireNonNullElse(reply.cause(), "failed")))
                .orElse(AgentReply.CIRCUIT_OPEN);
    }

    private <T> Optional<T> throughCircuit(
            String name, Duration timeout, Supplier<T> call, Function<T, Optional<String>> faultIn) {
        return Ticket.whileWaiting(
                () -> circuits.named(name).call(timeout, timeout, timeLeft -> spans.around(name, call), faultIn));
    }
}
