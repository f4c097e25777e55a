package dev.paymentagent.agent.core;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.Budget;
import dev.paymentagent.agent.api.Decision;
import dev.paymentagent.agent.api.Fallback;
import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.agent.api.Order;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.agent.api.Query;
import dev.paymentagent.agent.api.RecordingPort;
import dev.paymentagent.agent.api.RiskClass;
import dev.paymentagent.agent.api.Task;
import dev.paymentagent.agent.api.Thresholds;
import dev.paymentagent.agent.api.Tool;
import dev.paymentagent.agent.api.Turn;
import dev.paymentagent.agent.language.OrderReader;
import dev.paymentagent.agent.language.Reading;
import dev.paymentagent.agent.language.ReasonToAsk;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one pass of the decider has learnt and done so far. */
final class RunContext {

    private final Task task;
    private final Policy policy;
    private final RecordingPort journal;
    private @Nullable Reading reading;
    private @Nullable List<Payee> mentioned;
    private final List<BrakeTrip> trips = new ArrayList<>();
    private final List<Turn> turns;
    private final ModelCaller models = new ModelCaller(this);
    private DecidedBy decidedBy;
    private Budget spent;
    private @Nullable Order order;
    private @Nullable Fallback fallback;
    private Decision.@Nullable RiskScore riskScore;

    RunContext(Task task, Policy policy, RecordingPort journal) {
        this.task = task;
        this.policy = policy;
        this.journal = journal;
        turns = new ArrayList<>(task.turns());
        spent = task.spent();
        journal.note("task", task);
        String instruction = task.request().instruction();
        decidedBy = instruction == null ? DecidedBy.REQUEST : DecidedBy.RULES;
        if (instruction != null) {
            reading = OrderReader.read(instruction, policy.defaultCurrency());
        }
    }

    /** Reads the text again around the directory's names. It waits until now, so that a quick refusal needs no look-up. */
    void readWithDirectory() {
        if (reading == null) {
            return;
        }
        ReasonToAsk doubt = reading.reasonToAsk();
        if (policy.followsFirstRules()) {
            reading = doubt != null && doubt.isAboutUnknownWords()
                    ? reading.withReasonToAsk(ReasonToAsk.NOT_UNDERSTOOD)
                    : reading;
        } else if (!mentionedPayees().isEmpty()) {
            List<String> names = mentionedPayees().stream()
                    .flatMap(payee -> payee.names().stream())
                    .toList();
            reading = OrderReader.read(text(), policy.defaultCurrency(), names);
        }
        journal.note("reading", reading);
    }

    /** The directory's entries that the text has a name of, anywhere in it. */
    List<Payee> mentionedPayees() {
        if (mentioned == null) {
            mentioned = ask(new Lookups.Payees(text(), true)).matches();
        }
        return mentioned;
    }

    AgentRequest request() {
        return task.request();
    }

    Policy policy() {
        return policy;
    }

    ModelCaller models() {
        return models;
    }

    boolean hasText() {
        return reading != null;
    }

    String text() {
        return requireNonNull(request().instruction());
    }

    Reading reading() {
        return requireNonNull(reading);
    }

    PaymentKind kind() {
        if (reading != null) {
            return reading.kind();
        }
        return request().command() instanceof AgentRequest.Refund ? PaymentKind.REFUND : PaymentKind.CHARGE;
    }

    RiskClass riskClass() {
        if (reading != null && reading.asksAboutPayments()) {
            return RiskClass.READS;
        }
        return kind() == PaymentKind.REFUND ? RiskClass.REFUNDS : RiskClass.PAYMENTS;
    }

    /** Those of the tool in use: the one that the model called last, or else the one that the request is for. */
    Thresholds thresholds() {
        Tool expected = riskClass() == RiskClass.READS ? Tool.FIND_PAYMENTS : Tool.moving(kind());
        return thresholds(turns.stream()
                .flatMap(turn -> turn.exchange().calls().stream())
                .flatMap(call -> Tool.named(call.name()).stream())
                .reduce(expected, (earlier, later) -> later));
    }

    Thresholds thresholds(Tool tool) {
        return policy.thresholdsFor(riskClass(), tool);
    }

    Budget budget() {
        return requireNonNullElse(task.budget(), thresholds().budget());
    }

    Budget spent() {
        return spent;
    }

    List<Turn> turns() {
        return List.copyOf(turns);
    }

    Duration elapsed() {
        return journal.elapsed();
    }

    Duration timeLeft() {
        return thresholds().maxDuration().minus(elapsed());
    }

    boolean outOfTime() {
        return timeLeft().compareTo(Duration.ZERO) <= 0;
    }

    /** A brake cannot interrupt a call, so no call is given more time than the run has. */
    Duration atMostTimeLeft(Duration wanted) {
        return wanted.compareTo(timeLeft()) < 0 ? wanted : timeLeft();
    }

    <A> A ask(Query<A> question) {
        return journal.ask(question);
    }

    void note(String type, Object data) {
        journal.note(type, data);
    }

    /** Records the trip, and returns its reason for the reply. */
    String trip(BrakeTrip trip) {
        trips.add(trip);
        journal.note("brake", trip);
        return trip.reason();
    }

    void fallBack(Fallback taken) {
        fallback = taken;
        journal.note("fallback", taken);
    }

    void spend(Budget more) {
        spent = spent.plus(more);
    }

    void took(Turn turn) {
        turns.add(turn);
    }

    void readBy(DecidedBy reader) {
        decidedBy = reader;
    }

    void readAs(Order read) {
        order = read;
    }

    void scored(Decision.RiskScore score) {
        riskScore = score;
    }

    Decision conclude(Outcome ruling) {
        Task resumption = ruling.outcome() == Outcome.Kind.PAUSE
                ? new Task(request(), task.policyId(), task.preview(), turns(), spent, budget())
                : null;
        Decision decision =
                new Decision(ruling, decidedBy, order, List.copyOf(trips), fallback, spent, riskScore, resumption);
        journal.note("decision", decision);
        return decision;
    }
}
