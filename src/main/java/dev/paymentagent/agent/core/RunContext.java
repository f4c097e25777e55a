package dev.paymentagent.agent.core;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.Budget;
import dev.paymentagent.agent.api.Decision;
import dev.paymentagent.agent.api.Document;
import dev.paymentagent.agent.api.Fallback;
import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.agent.api.Order;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.api.PaymentSummary;
import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.agent.api.Query;
import dev.paymentagent.agent.api.Question;
import dev.paymentagent.agent.api.RecordingPort;
import dev.paymentagent.agent.api.RiskClass;
import dev.paymentagent.agent.api.Task;
import dev.paymentagent.agent.api.Thresholds;
import dev.paymentagent.agent.api.Tool;
import dev.paymentagent.agent.api.ToolCall;
import dev.paymentagent.agent.api.Turn;
import dev.paymentagent.agent.language.Analysis;
import dev.paymentagent.agent.language.OrderReader;
import dev.paymentagent.agent.language.Reading;
import dev.paymentagent.agent.language.ReasonToAsk;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the decision engine has learned and done so far for one task. */
final class RunContext {

    private final Task task;
    private final Policy policy;
    private final RecordingPort port;
    private @Nullable Analysis analysis;
    private @Nullable Alternatives alternatives;
    private @Nullable Document document;
    private @Nullable Question question;
    private Question.@Nullable Field disputed;
    private List<Tool.Proposal> proposals = List.of();
    private @Nullable List<Payee> mentioned;
    private final List<BrakeTrip> trips = new ArrayList<>();
    private final List<Turn> turns;
    private final ModelCaller models = new ModelCaller(this);
    private DecidedBy decidedBy = DecidedBy.REQUEST;
    private Budget spent;
    private @Nullable Order order;
    private @Nullable Fallback fallback;
    private Decision.@Nullable RiskScore riskScore;

    private RunContext(Task task, Policy policy, RecordingPort port) {
        this.task = task;
        this.policy = policy;
        this.port = port;
        this.turns = new ArrayList<>(task.turns());
        this.spent = task.spent();
        this.document = task.request().details().document();
    }

    static RunContext start(Task task, Policy policy, RecordingPort port) {
        RunContext run = new RunContext(task, policy, port);
        run.record("task", task);
        if (task.request().command() instanceof AgentRequest.Instruction instruction) {
            run.decidedBy = DecidedBy.RULES;
            run.analysis = OrderReader.analyse(instruction.text(), policy.defaultCurrency(), List.of());
        }
        return run;
    }

    /** Reads the text again, knowing the payees' names. This is a separate step, so that an early refusal needs no look-up. */
    void readWithDirectory() {
        if (analysis == null) {
            return;
        }
        if (policy.followsFirstRules()) {
            ReasonToAsk reason = reading().reasonToAsk();
            if (reason != null && reason.isAboutUnknownWords()) {
                analysis = analysis.with(reading().withReasonToAsk(ReasonToAsk.NOT_UNDERSTOOD));
            }
        } else if (!mentionedPayees().isEmpty()) {
            List<String> names = mentionedPayees().stream()
                    .flatMap(payee -> payee.names().stream())
                    .toList();
            analysis = OrderReader.analyse(text(), policy.defaultCurrency(), names);
        }
        record("reading", reading());
    }

    /** The payees whose name occurs anywhere in the text. */
    List<Payee> mentionedPayees() {
        if (mentioned == null) {
            mentioned = ask(Lookups.Payees.mentionedIn(text())).matches();
        }
        return mentioned;
    }

    List<Payee> payeesNamed(String name) {
        return ask(Lookups.Payees.named(name)).matches();
    }

    Optional<Payee> payeeWithId(String id) {
        return payeesNamed(id).stream().filter(payee -> payee.id().equals(id)).findFirst();
    }

    /** The newest charges that have succeeded and match every filter that is not null. */
    List<PaymentSummary> charges(@Nullable String id, @Nullable String payee, @Nullable String reference, int limit) {
        return ask(new Lookups.Payments(id, payee, reference, PaymentStatus.SUCCEEDED, PaymentKind.CHARGE, limit))
                .matches();
    }

    List<Tool> disabledTools() {
        return ask(new Lookups.Tools()).disabled();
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
        return analysis != null;
    }

    String text() {
        return request().command().text();
    }

    Analysis analysis() {
        return requireNonNull(analysis);
    }

    Reading reading() {
        return analysis().reading();
    }

    /** The orders that the instruction may mean. */
    Alternatives alternatives() {
        if (alternatives == null) {
            alternatives = TextAlternatives.of(this);
        }
        return alternatives;
    }

    @Nullable
    Document document() {
        return document;
    }

    /** A charge, unless the request shows that it is a refund. */
    PaymentKind kind() {
        AgentRequest.Command command = request().command();
        if (command instanceof AgentRequest.Confirmation confirmation) {
            return confirmation.choice().intent().kind();
        }
        if (command instanceof AgentRequest.Answer answer) {
            return requireNonNullElse(answer.question().draft().kind(), PaymentKind.CHARGE);
        }
        return hasText()
                ? reading().kind()
                : command instanceof AgentRequest.Refund ? PaymentKind.REFUND : PaymentKind.CHARGE;
    }

    RiskClass riskClass() {
        if (hasText() && document == null && reading().asksAboutPayments()) {
            return RiskClass.READS;
        }
        return kind() == PaymentKind.REFUND ? RiskClass.REFUNDS : RiskClass.PAYMENTS;
    }

    /** The thresholds for the tool that the model called last. Before any call, those for the tool that the request needs. */
    Thresholds thresholds() {
        Tool expected = riskClass() == RiskClass.READS ? Tool.FIND_PAYMENTS : Tool.moving(kind());
        return thresholds(toolCalls()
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

    Stream<ToolCall> toolCalls() {
        return turns.stream().flatMap(turn -> turn.exchange().calls().stream());
    }

    Duration elapsed() {
        return port.elapsed();
    }

    private Duration timeLeft() {
        return thresholds().maxDuration().minus(elapsed());
    }

    boolean outOfTime() {
        return timeLeft().compareTo(Duration.ZERO) <= 0;
    }

    /** A brake cannot interrupt a call, so no call is given more time than the run has. */
    Duration atMostTimeLeft(Duration wanted) {
        return wanted.compareTo(timeLeft()) < 0 ? wanted : timeLeft();
    }

    <A> A ask(Query<A> query) {
        return port.ask(query);
    }

    void record(String type, Object data) {
        port.record(type, data);
    }

    void trip(BrakeTrip trip) {
        trips.add(trip);
        port.record("brake", trip);
    }

    /** Records the trip, and puts its reason to the caller as a question. */
    Outcome clarify(BrakeTrip trip) {
        trip(trip);
        return Outcome.clarify(trip.reason());
    }

    /** Money moves only when a look-up has exactly one match. With none or several, the caller is asked. */
    Outcome askToChoose(List<?> matches, String question) {
        Brake brake = matches.isEmpty() ? Brake.NO_MATCH : Brake.SEVERAL_MATCHES;
        return clarify(brake.trip(matches.size(), 1, question));
    }

    void fallBack(Fallback taken) {
        fallback = taken;
        port.record("fallback", taken);
    }

    void spend(Budget more) {
        spent = spent.plus(more);
    }

    void addTurn(Turn turn) {
        turns.add(turn);
    }

    void setDecidedBy(DecidedBy reader) {
        decidedBy = reader;
    }

    void setOrder(Order read) {
        order = read;
    }

    void setDocument(Document reordered) {
        document = reordered;
    }

    void setQuestion(Question asked) {
        question = asked;
    }

    Optional<Question> question() {
        return Optional.ofNullable(question);
    }

    void setProposals(List<Tool.Proposal> made) {
        proposals = made;
    }

    /** What the model proposed on its last turn. */
    List<Tool.Proposal> proposals() {
        return proposals;
    }

    void setDisputed(Question.Field field) {
        disputed = field;
    }

    /** The field that the model and code read differently. */
    Optional<Question.Field> disputed() {
        return Optional.ofNullable(disputed);
    }

    void setRiskScore(Decision.RiskScore score) {
        riskScore = score;
    }

    Decision conclude(Outcome outcome) {
        Task resumption = outcome instanceof Outcome.Pause
                ? new Task(request(), task.policyId(), task.preview(), turns(), spent, budget())
                : null;
        Decision decision = new Decision(
                outcome,
                decidedBy,
                order,
                List.copyOf(trips),
                fallback,
                spent,
                riskScore,
                resumption,
                question,
                document);
        port.record("decision", decision);
        return decision;
    }
}
