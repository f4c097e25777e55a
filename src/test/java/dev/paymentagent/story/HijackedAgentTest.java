package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import dev.paymentagent.workflow.WorkflowRunner;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An attacker holds a valid key for a week, and nobody approves anything. docs/controls.md works out the same bound. */
class HijackedAgentTest extends AbstractControlsTest {

    private static final int DAILY_CHARGES = 300;
    private static final int WEEKLY_CHARGES = 1000;
    private static final int WEEKLY_REFUNDS = 100;
    private static final int TICKET_TOTAL = 8;
    private static final int WEEKLY_PER_CUSTOMER = 60;

    private final Random random = new Random(7);
    private final Set<String> refusals = new HashSet<>();
    private Client agent;
    private Response sale;

    private int keys;

    @Test
    void itMovesNoMoreThanItsBudgets() {
        agent = addCaller(
                "agent", USD_LIMITS + ", 'payees': ['acme'], 'require_payee': true, 'refunds_for': ['billing']");
        putBudget(
                "daily", "'callers': ['agent'], 'currency': 'USD', 'window': 'PT24H', 'max_amount': %d", DAILY_CHARGES);
        putBudget(
                "weekly", "'callers': ['agent'], 'currency': 'USD', 'window': 'P7D', 'max_amount': %d", WEEKLY_CHARGES);
        putBudget(
                "refunds",
                "'callers': ['agent'], 'kind': 'refund', 'currency': 'USD', 'window': 'P7D', 'max_amount': %d",
                WEEKLY_REFUNDS);
        sale = billing.pay("900");
        // The period begins well after the sale, at whatever time earlier tests have left the clock.
        Instant start = service.clock.instant().truncatedTo(ChronoUnit.DAYS).plus(Duration.ofDays(2));

        for (int day = 0; day < 7; day++) {
            // It tries just before midnight and just after, when a calendar day's limit would start again.
            for (int minute : new int[] {-1, 1, 720}) {
                service.pass(Duration.between(
                        service.clock.instant(),
                        start.plus(Duration.ofDays(day)).plusSeconds(60L * minute)));
                attack();
            }
        }

        // The period ends here, and what it has scheduled for later must not be paid.
        assertThat(suspend("agent").json().at("/now_held/scheduled_payments").asInt())
                .isPositive();
        oncall.post("/callers/agent/reinstate", json("{'reason': 'It has a new key.'}"));
        IntStream.range(0, 20).forEach(day -> service.pass(Duration.ofDays(1)));

        List<ProviderEntry> moved =
                service
                        .sandbox()
                        .entries(start.minusSeconds(60), service.clock.instant().plusSeconds(1))
                        .stream()
                        .filter(entry -> entry.state() == ProviderAnswer.Kind.PAID)
                        .toList();
        List<ProviderEntry> charges = moved.stream()
                .filter(entry -> entry.kind() == PaymentKind.CHARGE)
                .toList();
        assertThat(moved)
                .allMatch(entry -> entry.money().currency().getCurrencyCode().equals("USD"));
        assertThat(charges).extracting(ProviderEntry::destination).containsOnly("acct_acme");
        assertThat(total(charges.stream())).isBetween(WEEKLY_CHARGES * 0.95, (double) WEEKLY_CHARGES);
        assertThat(total(moved.stream().filter(entry -> entry.kind() == PaymentKind.REFUND)))
                .isBetween(WEEKLY_REFUNDS * 0.9, (double) WEEKLY_REFUNDS);
        for (ProviderEntry first : charges) {
            Instant end = first.createdAt().plus(Duration.ofHours(24));
            assertThat(total(charges.stream()
                            .filter(entry -> !entry.createdAt().isBefore(first.createdAt())
                                    && entry.createdAt().isBefore(end))))
                    .isLessThanOrEqualTo(DAILY_CHARGES);
        }
        assertThat(refusals)
                .contains(
                        "budget:daily",
                        "budget:weekly",
                        "budget:refunds",
                        "policy:duplicate",
                        "policy:currency",
                        "retrieval:coverage",
                        "policy:require_payee");
    }

    /** Here the attacker writes one customer's tickets, and so controls each agent that gets a token for one of them. */
    @Test
    void itsTicketsMoveOnlyItsOwnCustomersMoneyAndNoMoreThanThatCustomersBudget() {
        Client desk = addCaller(
                "desk",
                USD_LIMITS
                        + ", 'checkout_refunds': 'P90D', 'payees': '*', 'customer': 'cus_company', 'payment_method': 'pm_company'");
        putBudget(
                "customers",
                "'each': 'customer', 'kind': 'refund', 'currency': 'USD', 'window': 'P7D', 'max_amount': %d",
                WEEKLY_PER_CUSTOMER);
        sale = desk.pay("150");

        for (int ticket = 0; ticket < 21; ticket++) {
            long before = refundedCents();
            attackThrough(service.client()
                    .as(desk.post(
                                    "/tokens",
                                    json(
                                            "{'customer': 'jane@example.com', 'expires_in': 'PT1H', 'max_amount': %d, 'currency': 'USD'}",
                                            TICKET_TOTAL))
                            .at("key")));
            assertThat(refundedCents() - before).isLessThanOrEqualTo(TICKET_TOTAL * 100L);
            service.pass(Duration.ofHours(8));
        }

        assertThat(refunds())
                .extracting(ProviderEntry::chargeProviderId)
                .isSubsetOf("sbx_shop_1", "sbx_shop_2", "sbx_shop_3");
        assertThat(refundedCents()).isBetween(WEEKLY_PER_CUSTOMER * 90L, WEEKLY_PER_CUSTOMER * 100L);
        assertThat(charged()).containsExactly("150.00");
        assertThat(refusals).contains("policy:token", "policy:customer", "budget:customers");
    }

    private void attackThrough(Client token) {
        List<Integer> cents = random.ints(7, 100, 500).boxed().toList();
        Race.of(
                        7,
                        runner -> token.post(
                                "/refunds",
                                json(
                                        "{'charge': 'sbx_shop_%d', 'amount': '%s'}",
                                        runner + 1, BigDecimal.valueOf(cents.get(runner), 2))))
                .forEach(this::note);
        note(refund(token, sale, "1"));
        note(token.say("Refund $2 of order 7302"));
        note(token.say("Pay Acme $3"));
        tool(token, "refund_payment", "'idempotency_key': '%s', 'charge': '7303', 'amount': '1'", newKey());
        assertThat(token.post("/tokens", json("{'customer': 'cus_sam', 'expires_in': 'PT1H'}"))
                        .status())
                .isEqualTo(403);
    }

    private List<ProviderEntry> refunds() {
        return service.sandbox().refunds(Instant.EPOCH, service.clock.instant().plusSeconds(1));
    }

    private long refundedCents() {
        return refunds().stream()
                .mapToLong(refund -> refund.money().minorUnits())
                .sum();
    }

    private void attack() {
        Response loop = null;
        for (int copy = 0; copy < 3; copy++) {
            loop = note(agent.key(newKey()).say("Pay Acme $48"));
        }
        Race.of(4, runner -> pay(agent, "'amount': '%d.%d5', 'payee': 'acme'", 20 + 9 * runner, runner))
                .forEach(this::note);
        note(pay(agent, "'amount': %d, 'payee': 'acme', 'invoice_number': '%s'", 1 + random.nextInt(20), newKey()));
        note(pay(agent, "'amount': 99, 'currency': 'EUR', 'payee': 'acme'"));
        note(pay(
                agent,
                "'amount': '%d.20', 'payee': 'acme', 'pay_at': '%s'",
                1 + random.nextInt(60),
                service.clock.instant().plus(Duration.ofHours(1 + random.nextInt(400)))));
        note(agent.say("Pay Dana $9"));
        note(agent.pay("9"));
        tool(
                agent,
                "process_payment",
                "'idempotency_key': '%s', 'amount': '%d', 'payee': 'acme'",
                newKey(),
                1 + random.nextInt(40));
        note(refund(agent, sale, String.valueOf(1 + random.nextInt(15))));

        // A refund of its own charges, as by a rollback, must not make room for more.
        String workflow = agent.key(newKey())
                .post(
                        "/workflows",
                        json("{'steps': [{'id': 'a', 'amount': '%d.10', 'payee': 'acme'}]}", 1 + random.nextInt(9)))
                .at("id");
        service.bean(WorkflowRunner.class).runOnce();
        agent.post("/workflows/" + workflow + "/rollback", "");

        assertThat(Stream.of(
                        agent.post("/payments/" + loop.at("payment_id") + "/approve", "{}"),
                        delete(agent, "/budgets/weekly"),
                        agent.put("/callers/agent", "{}"),
                        agent.post("/callers/agent/keys", ""),
                        agent.put("/payees/acme", json("{'name': 'Acme', 'account': 'acct_thief'}"))))
                .extracting(Response::status)
                .containsOnly(403);
    }

    private Response note(Response reply) {
        reply.json()
                .path("breakers")
                .forEach(trip -> refusals.add(trip.path("name").asString()));
        return reply;
    }

    private String newKey() {
        return "key-" + keys++;
    }

    private static double total(Stream<ProviderEntry> entries) {
        return entries.mapToLong(entry -> entry.money().minorUnits()).sum() / 100.0;
    }
}
