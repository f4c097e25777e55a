package dev.paymentagent.agent;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.api.AgentCall;
import dev.paymentagent.agent.api.AgentReply;
import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.Budget;
import dev.paymentagent.agent.api.Decision;
import dev.paymentagent.agent.api.Document;
import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.agent.api.ModelCall;
import dev.paymentagent.agent.api.ModelReply;
import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.agent.api.Query;
import dev.paymentagent.agent.api.RecordingPort;
import dev.paymentagent.agent.api.Task;
import dev.paymentagent.agent.core.DecisionEngine;
import dev.paymentagent.agent.language.Names;
import dev.paymentagent.agent.language.OrderReader;
import dev.paymentagent.agent.risk.RiskAgentClient;
import dev.paymentagent.agent.springai.ChatModelClient;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.circuit.state.CircuitSnapshot;
import dev.paymentagent.payment.RunEvent;
import dev.paymentagent.policy.PolicyRegistry;
import dev.paymentagent.run.DecidedRun;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.Submission;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.load.CallerTurns;
import dev.paymentagent.support.metrics.Spans;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.stereotype.Service;

/**
 * Decides what a request asks for. The model chooses a tool, and {@link DecisionEngine} checks that choice against the
 * text, the brakes and the policy. The result is only a value: the agent stores nothing and moves no money.
 */
@Service
public class PaymentAgent {

    /** The slowest remote service that a decision may have to wait for. */
    public enum Wait {
        NONE,
        RISK_AGENT,
        MODEL
    }

    private final ChatModelClient chatModel;
    private final RiskAgentClient riskAgents;
    private final LookupService lookups;
    private final PolicyRegistry policies;
    private final CircuitRegistry circuits;
    private final Spans spans;
    private final Clock clock;
    private final CallerTurns turns;

    PaymentAgent(
            ChatModelClient chatModel,
            RiskAgentClient riskAgents,
            LookupService lookups,
            PolicyRegistry policies,
            CircuitRegistry circuits,
            Spans spans,
            Clock clock,
            CallerTurns turns) {
        this.chatModel = chatModel;
        this.riskAgents = riskAgents;
        this.lookups = lookups;
        this.policies = policies;
        this.circuits = circuits;
        this.spans = spans;
        this.clock = clock;
        this.turns = turns;
    }

    public DecidedRun decide(String runId, Submission submission) {
        return start(runId, submission, false);
    }

    /** Decides as usual, but reads the order even if an open circuit or a rule would refuse it. */
    public DecidedRun preview(String runId, Submission submission) {
        return start(runId, submission, true);
    }

    /** Carries a paused run on from its last turn, with more budget. */
    public DecidedRun resume(Run paused, String approver, Budget more) {
        Task before = paused.resumption();
        Budget budget = requireNonNull(before.budget()).plus(more);
        List<RunEvent> events = new ArrayList<>();
        events.add(RunEvent.outsideRun("resumed", clock.instant(), Map.of("by", approver, "more", more)));
        PolicyRegistry.Stored policy = policies.stored(paused.origin().caller());
        DecidedRun pass = run(
                paused.id(),
                new Submission(before.request(), paused.origin(), budget),
                new Task(before.request(), policy.id(), false, before.turns(), before.spent(), budget),
                policy.policy());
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

    private DecidedRun start(String runId, Submission submission, boolean preview) {
        PolicyRegistry.Stored policy = policies.stored(submission.request().caller());
        Task task = new Task(submission.request(), policy.id(), preview, List.of(), Budget.NONE, submission.budget());
        return run(runId, submission, task, policy.policy());
    }

    private DecidedRun run(String runId, Submission submission, Task task, Policy policy) {
        Instant startedAt = clock.instant();
        String caller = task.request().caller();
        RecordingPort port = new RecordingPort(
                new LivePort(query -> answer(query, caller, runId, submission.documentText()), clock), clock);
        Decision decision = DecisionEngine.decide(task, policy, port);
        List<RunEvent> events = new ArrayList<>(port.events());
        events.addAll(RemoteCallEvents.about(port.events(), chatModel, circuits, clock.instant()));
        return new DecidedRun(runId, submission, decision, events, 0, null, startedAt);
    }

    /** Answers one of the engine's queries. Each answer is recorded, so that the run can be replayed. */
    private Object answer(Query<?> query, String caller, String runId, String documentText) {
        if (query instanceof ModelCall call) {
            return askModel(call.attachment() == null ? call : call.followedBy(documentText));
        }
        if (query instanceof Lookups.InDocument lookup) {
            return new Lookups.DocumentValues(lookup.values().stream()
                    .filter(value -> Names.mentions(documentText, value))
                    .toList());
        }
        return query instanceof AgentCall call ? askRiskAgent(call) : lookups.answer(query, caller, runId);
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
        return turns.whileWaiting(
                () -> circuits.named(name).call(timeout, timeout, timeLeft -> spans.around(name, call), faultIn));
    }

    /** What a preview of this request may wait for. */
    public Wait waitToRead(AgentRequest request) {
        Policy policy = policies.of(request.caller());
        Document document = request.details().document();
        boolean hasText = document != null
                ? document.notes().textLength() > 0 && !(request.command() instanceof AgentRequest.Reply)
                : request.command() instanceof AgentRequest.Instruction && !skipsModel(request, policy);
        if (hasText && !policy.models().isEmpty()) {
            return Wait.MODEL;
        }
        return policy.riskAgent() != null ? Wait.RISK_AGENT : Wait.NONE;
    }

    /** What deciding this request may wait for. While the payment circuit is open, only a question reaches the model. */
    public Wait waitToDecide(AgentRequest request) {
        Wait wait = waitToRead(request);
        if (wait == Wait.NONE
                || request.details().holdDuringOutage()
                || request.mayWait()
                || circuits.named(CircuitSnapshot.PAYMENT_SERVICE).snapshot().admitting()) {
            return wait;
        }
        boolean question = wait == Wait.MODEL
                && OrderReader.read(
                                request.goal(), policies.of(request.caller()).defaultCurrency())
                        .reading()
                        .asksAboutPayments();
        return question ? wait : Wait.NONE;
    }

    /** This reads without the payee directory, so it can be wrong. That costs a place in a limit, and never a payment. */
    private static boolean skipsModel(AgentRequest request, Policy policy) {
        return policy.skipsModelForWholeOrders()
                && policy.verifier() == Policy.Verifier.OFF
                && OrderReader.read(request.goal(), policy.defaultCurrency()).isWholeOrder();
    }
}
