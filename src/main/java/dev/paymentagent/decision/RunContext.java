package dev.paymentagent.decision;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.caller.Tool;
import dev.paymentagent.caller.ToolCall;
import dev.paymentagent.decision.Question.Field;
import dev.paymentagent.language.Analysis;
import dev.paymentagent.language.OrderReader;
import dev.paymentagent.language.Reading;
import dev.paymentagent.payment.CustomerScope;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.PayTime;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentSummary;
import dev.paymentagent.payment.Rail;
import dev.paymentagent.rules.BrakeTrip;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Currency;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the decision engine has learned and done so far for one task. */
final class RunContext {

    private final Task task;
    private final Policy policy;
    private final RecordingPort port;
    private @Nullable Analysis analysis;
    private @Nullable Document document;
    private @Nullable Question question;
    private final Map<Query<?>, Object> remembered = new HashMap<>();
    private boolean ledgerFailed;
    private @Nullable String customer;
    private @Nullable String invoiceNumber;
    private final List<BrakeTrip> trips = new ArrayList<>();
    private final List<Turn> turns;
    private final ModelCaller models = new ModelCaller(this);
    private DecidedBy decidedBy = DecidedBy.REQUEST;
    private ModelBudget spent;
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
        if (run.hasText() || task.request().command() instanceof AgentRequest.Answer) {
            run.decidedBy = DecidedBy.RULES;
        }
        return run;
    }

    /** Reads the whole text, knowing the payees' names. This is a separate step, so that an early refusal costs little. */
    void readWithDirectory() {
        if (!hasText()) {
            return;
        }
        analysis = mentionedPayees().isEmpty() ? analysis() : analyse(text(), policy.defaultCurrency());
        invoiceNumber = analysis.invoiceNumber();
        record("reading", reading());
    }

    /** Reads an instruction or an answer, and keeps the invoice number that it gives. */
    Analysis analyse(String words, Currency defaultCurrency) {
        Analysis read = OrderReader.read(
                words,
                defaultCurrency,
                mentionedPayees().stream()
                        .flatMap(payee -> payee.names().stream())
                        .toList());
        invoiceNumber = read.invoiceNumber();
        return read;
    }

    /** The payees whose name occurs anywhere in the text. */
    List<Payee> mentionedPayees() {
        return askOnce(Lookups.Payees.mentionedIn(text())).matches();
    }

    List<Payee> payeesNamed(String name) {
        return askOnce(Lookups.Payees.named(name)).matches();
    }

    Optional<Payee> payeeWithId(String id) {
        return payeesNamed(id).stream().filter(payee -> payee.id().equals(id)).findFirst();
    }

    /** Empty if the ledger could not be read, which {@link #ledgerFailed} then says. */
    List<PaymentSummary> payments(Query<Lookups.PaymentMatches> lookup) {
        Lookups.PaymentMatches found = askOnce(lookup);
        ledgerFailed |= found.failed();
        return found.matches();
    }

    /** The charges that the provider's id or an order number names. */
    List<PaymentSummary> chargesNamed(String word) {
        return payments(new Lookups.Charges(word, null));
    }

    /** Takes our id, or the provider's. The payee narrows down only one of ours. */
    List<PaymentSummary> chargesWithId(String id, @Nullable String payee) {
        return id.startsWith("pay_")
                ? payments(new Lookups.Payments(id, payee, null, null, PaymentKind.CHARGE, 2))
                : chargesNamed(id);
    }

    /** Whether the application has said whose words these are, and has named no payment method. */
    boolean isForCustomer() {
        CustomerScope scope = request().scope();
        return scope != null && !scope.payerGiven() && document == null;
    }

    /** Whether the words are the application's order to charge the customer, and not the customer's ticket. */
    boolean billsCustomer() {
        return hasText() && isForCustomer() && TicketFindings.ordersCharge(text(), analysis());
    }

    boolean ledgerFailed() {
        return ledgerFailed;
    }

    Lookups.LocalDay today() {
        return askOnce(new Lookups.Today());
    }

    ZoneId zone() {
        return ZoneId.of(today().zone());
    }

    @SuppressWarnings("unchecked") // Each answer is kept under its own query.
    private <A> A askOnce(Query<A> query) {
        return (A) remembered.computeIfAbsent(query, port::ask);
    }

    /** They are read again after each call to a model, so that switching a tool off also affects a run that is under way. */
    List<Tool> disabledTools() {
        return askOnce(new Lookups.Tools()).disabled();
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
        return request().command() instanceof AgentRequest.Instruction;
    }

    String text() {
        return request().command().text();
    }

    Analysis analysis() {
        if (analysis == null) {
            analysis = OrderReader.read(text(), policy.defaultCurrency());
        }
        return analysis;
    }

    Reading reading() {
        return analysis().reading();
    }

    /** Adds the model's reading to the document. The decision keeps it for the conversation's later turns. */
    Document readDocument() {
        document = DocumentModel.read(this, requireNonNull(document));
        return document;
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
        if (hasText() && isForCustomer()) {
            return billsCustomer() ? PaymentKind.CHARGE : PaymentKind.REFUND;
        }
        return hasText()
                ? reading().kind()
                : command instanceof AgentRequest.Refund ? PaymentKind.REFUND : PaymentKind.CHARGE;
    }

    boolean asksAboutPayments() {
        return hasText()
                && document == null
                && (analysis != null || OrderReader.mayAsk(text()))
                && reading().asksAboutPayments()
                && !(isForCustomer() && TicketFindings.asksForRefund(analysis()));
    }

    RiskClass riskClass() {
        if (asksAboutPayments()) {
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

    ModelBudget budget() {
        return requireNonNullElse(task.budget(), thresholds().budget());
    }

    ModelBudget spent() {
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
        if (query instanceof ModelCall) {
            remembered.remove(new Lookups.Tools());
        }
        return port.ask(query);
    }

    void record(String type, Object data) {
        port.record(type, data);
    }

    void trip(BrakeTrip trip) {
        trips.add(trip);
        port.record("brake", trip);
    }

    /** Resolves the request, and keeps the order and the question for the decision. */
    Outcome resolve(Findings findings, ModelReading model) {
        Resolution resolution = new Resolver(findings, model, policy, request(), document, dueAt(findings)).resolve();
        if (resolution instanceof Resolution.Deny denied) {
            return RuleChecks.deny(this, denied.trip());
        } else if (resolution instanceof Resolution.Ask ask) {
            Optional.ofNullable(ask.trip()).ifPresent(this::trip);
            question = ask.question();
            order = model.proposals().isEmpty() && model.question() == null ? statedOrder(ask.question()) : null;
            return Outcome.clarify(ask.message());
        } else if (resolution instanceof Resolution.Hold hold) {
            hold.doubts().forEach(this::trip);
            keep(hold.intent(), hold.shown());
            return new Outcome.Hold(
                    hold.doubts().stream().map(BrakeTrip::reason).collect(joining(" ")), hold.intent());
        }
        Resolution.Pay pay = (Resolution.Pay) resolution;
        if (findings.doubt() != null) {
            record("trusted", pay.shown().choices().get(0));
        }
        keep(pay.intent(), pay.shown());
        return Outcome.pay(pay.intent());
    }

    /** Null unless the document is due within a year from tomorrow, and may be paid by bank. */
    private @Nullable Instant dueAt(Findings findings) {
        LocalDate due = document == null ? null : document.dueDate();
        if (due == null
                || findings.parts().offers().stream()
                        .noneMatch(offer -> request().railOf(offer.intent()) == Rail.BANK)) {
            return null;
        }
        LocalDate now = today().date();
        return due.isAfter(now) && due.isBefore(now.plusYears(1))
                ? PayTime.on(due, zone()).toInstant()
                : null;
    }

    private void keep(Intent intent, Question shown) {
        customer = shown.choices().get(0).customer();
        order = intent instanceof Intent.Charge ? new Order(intent.money(), intent.payeeId()) : null;
        question = task.preview() ? shown : null;
    }

    /** An order counts as read even if its payee is unknown, or it names a source of funds. */
    private @Nullable Order statedOrder(Question asked) {
        Draft draft = asked.draft();
        if (document != null || !hasText()) {
            return document == null && request().command() instanceof Order given ? given : null;
        }
        boolean payeeRead = reading().payee() != null
                || (draft.payee() == null && !asked.missing().contains(Field.PAYEE));
        if (reading().reasonToAsk() != null
                || !payeeRead
                || draft.kind() != PaymentKind.CHARGE
                || draft.amount() == null
                || draft.currency() == null) {
            return null;
        }
        return Alternatives.money(draft.amount(), draft.currency())
                .map(money -> new Order(
                        money, draft.payee() != null ? draft.payee() : reading().payee()))
                .orElse(null);
    }

    void fallBack(Fallback taken) {
        fallback = taken;
        port.record("fallback", taken);
    }

    void spend(ModelBudget more) {
        spent = spent.plus(more);
    }

    void addTurn(Turn turn) {
        turns.add(turn);
    }

    void setDecidedBy(DecidedBy reader) {
        decidedBy = reader;
    }

    void setRiskScore(Decision.RiskScore score) {
        riskScore = score;
    }

    /** Who is charged or refunded. Null until an order has been resolved. */
    @Nullable
    String customer() {
        return customer;
    }

    @Nullable
    String invoiceNumber() {
        return request().details().invoiceNumber() != null ? request().details().invoiceNumber() : invoiceNumber;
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
                document,
                invoiceNumber);
        port.record("decision", decision);
        return decision;
    }
}
