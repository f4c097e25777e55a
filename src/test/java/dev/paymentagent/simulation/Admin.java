package dev.paymentagent.simulation;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.budget.BudgetDefinition;
import dev.paymentagent.budget.BudgetEditor;
import dev.paymentagent.caller.CallerDefinition;
import dev.paymentagent.caller.CallerService;
import dev.paymentagent.caller.TokenService;
import dev.paymentagent.incident.SuspensionService;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.json.Json;
import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.payee.PayeeService;
import dev.paymentagent.payment.CustomerScope;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.Sha256;
import dev.paymentagent.testing.Samples;
import dev.paymentagent.web.EditCondition;
import dev.paymentagent.web.RequestReader;
import java.time.Duration;
import java.util.List;

/** Makes the caller "bot" and the budgets through the real services, and changes them while payments are under way. */
final class Admin {

    static final String BOT = "bot";
    static final int SECOND_APPROVAL_ABOVE = 80;
    static final int BUDGET = 150;
    static final Duration BUDGET_WINDOW = Duration.ofHours(2);
    static final Duration DUPLICATE_WINDOW = Duration.ofHours(1);
    private static final Actor ACTOR = new Actor("admin", "why");

    private final SharedEnvironment env;
    private Node node;
    boolean suspended;
    boolean mayPayDana = true;

    Admin(SharedEnvironment env) {
        this.env = env;
        this.node = Node.faultless(env);
    }

    void setUp() {
        putPayee(ClientRequest.DANA);
        putPayee(new Payee("mallory", "Mallory", List.of(), "acct_mallory"));
        putBot();
        putBudgets();
    }

    TokenService.Issued issueToken(String customer, Money max) {
        return node.bean(TokenService.class)
                .issue(
                        "desk",
                        Sha256.of("desk"),
                        CustomerScope.parse(customer),
                        max,
                        env.clock.instant().plusSeconds(60));
    }

    Payee payee(String id) {
        return node.bean(PayeeRepository.class).find(id).orElseThrow();
    }

    void putPayee(Payee payee) {
        node.bean(PayeeService.class)
                .put(
                        ACTOR,
                        payee.id(),
                        Samples.payeeRequest(payee.name(), payee.aliases(), payee.account()),
                        EditCondition.NONE);
    }

    /** Mostly undoes the last restriction, so that the bot is seldom stopped for long. */
    void changeBot() {
        SuspensionService callers = node.bean(SuspensionService.class);
        if (suspended) {
            callers.reinstate(ACTOR, BOT);
            suspended = false;
        } else if (mayPayDana && env.chance.percent(50)) {
            callers.suspend(ACTOR, BOT);
            suspended = true;
        } else {
            mayPayDana = !mayPayDana;
            putBot();
        }
        env.chance.note("the bot: suspended " + suspended + ", may pay Dana " + mayPayDana);
    }

    /** Makes again, in a restored database, the changes that came after its backup. */
    void repeatChanges(Payee dana) {
        node = Node.faultless(env);
        putPayee(dana);
        putBot();
        if (suspended) {
            node.bean(SuspensionService.class).suspend(ACTOR, BOT);
        } else {
            node.bean(SuspensionService.class).reinstate(ACTOR, BOT);
        }
    }

    /** Saving a budget again makes it recount the payments in its window. */
    void putBudgets() {
        env.chance.note("the budgets are saved");
        putBudget("bot", "'callers': ['bot'], 'window': '%s', 'max_amount': %d".formatted(BUDGET_WINDOW, BUDGET));
        for (PaymentKind kind : PaymentKind.values()) {
            putBudget(
                    "all-" + EnumNames.of(kind),
                    "'kind': '%s', 'each': 'caller', 'window': 'total', 'max_amount': 100, 'when_exceeded': 'watch'"
                            .formatted(kind));
        }
    }

    private void putBudget(String id, String fields) {
        node.bean(BudgetEditor.class)
                .put(
                        ACTOR,
                        id,
                        read("{'currency': 'USD', " + fields + "}", BudgetDefinition.class),
                        EditCondition.NONE);
    }

    private void putBot() {
        String json = """
                {'customer': 'cus_bot', 'payment_method': 'pm_bot', 'payees': [%s], 'duplicate_window': '%s',
                 'limits': {'USD': {'second_approval_above': %d}}}""".formatted(mayPayDana ? "'dana'" : "", DUPLICATE_WINDOW, SECOND_APPROVAL_ABOVE);
        node.bean(CallerService.class).put(ACTOR, BOT, read(json, CallerDefinition.class), EditCondition.NONE);
    }

    private static <T> T read(String json, Class<T> type) {
        return RequestReader.bind(Json.MAPPER.readTree(json.replace('\'', '"')), type);
    }
}
