package dev.paymentagent.decision;

import static java.util.stream.Collectors.joining;

import dev.paymentagent.caller.Limits;
import dev.paymentagent.caller.ToolCall;
import dev.paymentagent.caller.TrustModel;
import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.circuit.CircuitState;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.language.Names;
import dev.paymentagent.language.Redaction;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentSummary;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The decision engine with its look-ups answered from lists. The day is Thursday 31 December 2026. The ledger has pay_1, a
 * charge of 80 USD with the reference W1001, and pay_2, a payment of 200 USD to Dana.
 */
final class Engine implements DecisionPort {
    private record Charge(String id, int amount, String payee, String reference) {}

    private static final List<Charge> LEDGER =
            List.of(new Charge("pay_2", 200, "dana", null), new Charge("pay_1", 80, null, "W1001"));
    private static final BigDecimal LIMIT = new BigDecimal("1e12");
    private static final Map<String, Limits> LIMITS = Currency.getAvailableCurrencies().stream()
            .collect(Collectors.toMap(Currency::getCurrencyCode, any -> new Limits(LIMIT, LIMIT, LIMIT, null)));

    final List<Payee> directory = new ArrayList<>(List.of(payee("dana", "Dana"), payee("acme", "Acme")));
    final List<ModelCall> modelCalls = new ArrayList<>();
    private Currency currency = Currency.getInstance("USD");
    private TrustModel trust = TrustModel.UNOPPOSED;
    private ModelReply reply;

    static Payee payee(String id, String name) {
        return new Payee(id, name, List.of(), "acct_" + id);
    }

    Engine withCurrency(String code) {
        currency = Currency.getInstance(code);
        return this;
    }

    /** The arguments may be written with single quotes. */
    Engine withModel(TrustModel level, String tool, String arguments) {
        trust = level;
        ToolCall call = new ToolCall("1", tool, arguments.replace('\'', '"'), null);
        reply = new ModelReply("", List.of(call), new ModelReply.Usage(200, 20), false, null);
        return this;
    }

    /** Sends the instruction, and then each answer. */
    Decision decide(String instruction, String... answers) {
        Decision decision = decide(new AgentRequest.Instruction(Redaction.apply(instruction)));
        for (String answer : answers) {
            decision = decide(Replies.inWords("run", decision.question(), answer));
        }
        return decision;
    }

    /** Such as "pay 50.00 USD dana", or "ask: " with the choices. */
    String result(String instruction, String... answers) {
        Decision decision = decide(instruction, answers);
        if (decision.outcome() instanceof Outcome.Pay pay) {
            return (pay.intent().refundOf() == null ? "pay " : "") + show(pay.intent());
        }
        return decision.outcome() instanceof Outcome.Clarify
                ? decision.question().choices().stream()
                        .map(Engine::show)
                        .collect(joining("; ", "ask: ", ""))
                        .strip()
                : EnumNames.of(decision.outcome().kind());
    }

    private static String show(Choice choice) {
        return show(choice.intent())
                + (choice.payAt() == null ? "" : " on " + LocalDate.ofInstant(choice.payAt(), ZoneOffset.UTC));
    }

    private static String show(Intent intent) {
        return intent.refundOf() != null
                ? "refund " + intent.money() + " " + intent.refundOf()
                : intent.money() + " " + (intent.payee() == null ? "merchant" : intent.payeeId());
    }

    private Decision decide(AgentRequest.Command command) {
        Policy policy = new Policy(
                currency,
                LIMITS,
                Map.of("reads", Thresholds.DEFAULTS, "payments", Thresholds.DEFAULTS, "refunds", Thresholds.DEFAULTS),
                reply == null ? List.of() : List.of(new Policy.Model("chatModel", "m", BigDecimal.ONE, BigDecimal.ONE)),
                Prompts.AGENT,
                BigDecimal.ZERO,
                Policy.Verifier.OFF,
                1,
                null,
                Map.of(),
                null,
                trust,
                null,
                null);
        AgentRequest request = new AgentRequest("test", command, null, new Payer("cus_1", "pm_1"));
        Task task = new Task(request, "policy", false, List.of(), ModelBudget.NONE, null);
        return DecisionEngine.decide(task, policy, new RecordingPort(this, Clock.fixed(Instant.EPOCH, ZoneOffset.UTC)));
    }

    @Override
    public Object answer(Query<?> query) {
        if (query instanceof Lookups.Payees lookup) {
            return new Lookups.PayeeMatches(directory.stream()
                    .filter(payee -> lookup.anywhere()
                            ? Names.mentionsAny(lookup.words(), payee.names())
                            : Names.isOneOf(lookup.words(), payee.names()))
                    .toList());
        } else if (query instanceof Lookups.Payments lookup) {
            return new Lookups.PaymentMatches(charges(lookup), false);
        } else if (query instanceof Lookups.Circuit circuit) {
            return new CircuitSnapshot(
                    circuit.name(),
                    CircuitState.CLOSED,
                    true,
                    false,
                    0,
                    3,
                    Duration.ZERO,
                    Duration.ZERO,
                    null,
                    Instant.EPOCH);
        } else if (query instanceof Lookups.AnyPayee) {
            return new Lookups.Presence(!directory.isEmpty());
        } else if (query instanceof Lookups.Tools) {
            return new Lookups.ToolStates(List.of());
        } else if (query instanceof Lookups.Allowance) {
            return new Lookups.Standing(BigDecimal.ZERO, null);
        } else if (query instanceof Lookups.Today) {
            return new Lookups.LocalDay(LocalDate.parse("2026-12-31"), "UTC");
        }
        modelCalls.add((ModelCall) query);
        return reply;
    }

    private static List<PaymentSummary> charges(Lookups.Payments lookup) {
        return LEDGER.stream()
                .filter(charge -> (lookup.paymentId() == null
                                || lookup.paymentId().equals(charge.id()))
                        && (lookup.payee() == null || lookup.payee().equalsIgnoreCase(charge.payee()))
                        && (lookup.reference() == null || lookup.reference().equals(charge.reference())))
                .map(charge -> {
                    Money money = Money.of("" + charge.amount(), "USD");
                    return new PaymentSummary(
                            charge.id(),
                            PaymentKind.CHARGE,
                            PaymentStatus.SUCCEEDED,
                            money.amount(),
                            money.currency(),
                            BigDecimal.ZERO,
                            Instant.EPOCH);
                })
                .toList();
    }

    @Override
    public Duration elapsed() {
        return Duration.ZERO;
    }
}
