package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class BudgetsTest extends AbstractControlsTest {

    private static final String DENIED = "403 policy_denied no";
    private static final String HELD = "202 awaiting_approval no";
    private static final String PAID = "201 succeeded yes";

    @Test
    void aTeamSharesOneCapAndANewBudgetCountsWhatIsAlreadyInItsWindow() {
        billing.pay("900");
        service.pass(Duration.ofDays(40));
        billing.pay("60");
        careful.pay("500");

        Response budget = putBudget(
                "team", "'callers': ['billing', 'support'], 'currency': 'usd', 'window': 'month', 'max_amount': 100");
        Response preview = support.preview("Pay $41");
        Response over = support.say("Pay $41");

        assertThat(List.of(budget.at("spent"), budget.at("remaining"))).containsExactly("60.00", "40.00");
        assertThat(preview.at("decision")).isEqualTo("refuse");
        assertThat(over.summary()).isEqualTo(DENIED);
        assertThat(over.at("detail"))
                .isEqualTo("41.00 USD is more than the 40.00 USD left in the budget team. It starts again at "
                        + budget.at("resets_at") + ".");
        assertThat(over.brakes()).containsExactly("budget:team stop");
        assertThat(support.pay("40").summary()).isEqualTo(PAID);
        assertThat(charged()).containsExactlyInAnyOrder("900.00", "60.00", "500.00", "40.00");
        assertReplays(over);
        assertReplays(preview);
    }

    @Test
    void splittingIsHeldForAPersonWhoseApprovalOverridesTheBudget() {
        putBudget(
                "split",
                "'each': 'payee', 'currency': 'USD', 'window': 'PT24H', 'max_amount': 1000, 'when_exceeded': 'hold'");
        billing.say("Pay Acme $500");
        support.say("Pay Acme $500");

        Response third = billing.key("k").say("Pay Acme $500");

        assertThat(third.summary()).isEqualTo(HELD);
        assertThat(third.at("hold/reason")).contains("budget split");
        assertThat(billing.key("k").say("Pay Acme $500").brakes()).containsExactly("budget:split escalate");
        assertThat(billing.get("/runs/" + third.at("run_id")).at("outcome")).isEqualTo("awaiting_approval");
        assertThat(billing.say("Pay Dana $500").summary()).isEqualTo(PAID);
        assertThat(approve(third).summary()).isEqualTo(PAID);
        Response budget = admin.get("/budgets/split");
        assertThat(List.of(
                        budget.at("holder"),
                        budget.at("spent"),
                        budget.at("remaining"),
                        budget.at("allowances/1/spent")))
                .containsExactly("acme", "1500.00", "0.00", "500.00");
        assertReplays(third);
    }

    @Test
    void anApprovalDoesNotOverrideABudgetThatDenies() {
        putBudget("cap", "'currency': 'USD', 'window': 'total', 'max_amount': 2000");
        Response held = billing.pay("1500");
        billing.pay("501");

        assertThat(billing.pay("1500").summary()).isEqualTo(DENIED);
        assertThat(approve(held).summary()).isEqualTo(DENIED);
        assertThat(charged()).containsExactly("501.00");

        admin.send("DELETE", "/budgets/cap", new byte[0]);
        assertThat(approve(held).summary()).isEqualTo(PAID);
    }

    @Test
    void aWatchingBudgetOnlyRecords() {
        putBudget("trial", "'window': 'day', 'max_count': 0, 'when_exceeded': 'watch'");

        Response paid = billing.pay("5");

        assertThat(paid.summary()).isEqualTo(PAID);
        assertThat(paid.brakes()).containsExactly("budget:trial continue");
        assertThat(oncall.get("/runs?breaker=budget:trial").at("data/0/id")).isEqualTo(paid.at("run_id"));
        assertReplays(paid);
    }

    @Test
    void aCountCoversEveryCurrencyAndARollingWindowFreesOnePaymentAtATime() {
        putBudget("velocity", "'each': 'caller', 'window': 'PT10M', 'max_count': 2");
        billing.say("Pay $1");
        service.pass(Duration.ofMinutes(6));
        billing.say("Pay €1");
        service.pass(Duration.ofMinutes(4));

        assertThat(billing.say("Pay £1").summary()).isEqualTo(DENIED);
        assertThat(support.say("Pay £1").summary()).isEqualTo(PAID);
        service.pass(Duration.ofMillis(600));
        assertThat(billing.say("Pay £1").summary()).isEqualTo(PAID);
        assertThat(billing.say("Pay £1").summary()).isEqualTo(DENIED);
    }

    @Test
    void aDayEndsAtMidnightInItsTimeZone() {
        Instant reset = Instant.parse(putBudget("daily", "'window': 'day', 'time_zone': 'Asia/Kolkata', 'max_count': 1")
                .at("resets_at"));
        billing.pay("1");
        assertThat(reset.toString()).endsWith("T18:30:00Z");

        service.pass(Duration.between(service.clock.instant(), reset).minusMillis(1));
        assertThat(billing.pay("1").summary()).isEqualTo(DENIED);
        service.pass(Duration.ofMillis(1));
        assertThat(billing.pay("1").summary()).isEqualTo(PAID);
    }

    @Test
    void refundsHaveBudgetsOfTheirOwnAndRestoreNoOther() {
        putBudget("charges", "'currency': 'USD', 'window': 'total', 'max_amount': 100");
        putBudget("refunds", "'kind': 'refund', 'currency': 'USD', 'window': 'week', 'max_amount': 30");
        String refunds = "/payments/" + billing.pay("100").at("id") + "/refunds";

        assertThat(billing.post(refunds, "").summary()).isEqualTo(DENIED);
        assertThat(billing.post(refunds, json("{'amount': 30}")).summary()).isEqualTo(PAID);
        assertThat(billing.pay("1").summary()).isEqualTo(DENIED);
        assertThat(paid(PaymentKind.REFUND)).containsExactly("30.00");
    }

    @Test
    void aDeclineGivesItsShareBackAndAnUnknownOutcomeKeepsIt() {
        putBudget("cap", "'currency': 'USD', 'window': 'P30D', 'max_amount': 100");
        service.sandbox().switchTo(SandboxMode.DECLINE);
        billing.pay("70");
        service.sandbox().switchTo(SandboxMode.LOSE_REPLY);

        assertThat(billing.pay("60").summary()).isEqualTo("202 pending unknown");
        assertThat(billing.pay("41").summary()).isEqualTo(DENIED);
        assertThat(admin.get("/budgets/cap").at("spent")).isEqualTo("60.00");
    }

    @Test
    void racingPaymentsCannotPassABudgetTogether() {
        putBudget("cap", "'currency': 'USD', 'window': 'PT1H', 'max_amount': 100");

        Race.of(
                16,
                runner -> pay(
                        runner % 2 == 0 ? billing : support,
                        "'amount': 30, 'customer': 'cus_%d', 'payment_method': 'pm'",
                        runner));

        assertThat(charged()).hasSize(3);
    }

    @Test
    void aClientSeesOnlyTheBudgetsThatBindItAndOnlyItsOwnAllowance() {
        putBudget("own", "'each': 'caller', 'currency': 'USD', 'window': 'day', 'max_amount': 100");
        putBudget("theirs", "'callers': ['support'], 'window': 'day', 'max_count': 5");
        support.pay("70");

        Response mine = billing.get("/budgets");

        assertThat(mine.json().path("data")).hasSize(1);
        assertThat(List.of(mine.at("data/0/id"), mine.at("data/0/spent"), mine.at("data/0/remaining")))
                .containsExactly("own", "0.00", "100.00");
        assertThat(mine.body()).doesNotContain("support");
        assertThat(billing.get("/budgets/theirs").status()).isEqualTo(404);
        assertThat(support.get("/budgets").at("data/1/remaining_count")).isEqualTo("4");
    }

    @Test
    void eachEventIsSentOnceInAWindow() {
        putBudget("cap", "'currency': 'USD', 'window': 'day', 'max_amount': 100");
        Stream.of("79", "1", "1", "50", "50", "19", "1").forEach(billing::pay);
        service.pass(Duration.ofDays(1));
        billing.pay("80");

        assertThat(events("budget."))
                .extracting(event -> event.path("type").asString() + " "
                        + event.at("/data/allowance/spent").asString())
                .containsExactly(
                        "budget.nearly_spent 80.00",
                        "budget.exceeded 81.00",
                        "budget.spent 100.00",
                        "budget.nearly_spent 80.00");
    }

    @Test
    void aBacktestNamesThePaymentsThatADraftWouldHaveStoppedAndSavesNothing() {
        billing.pay("60");
        Response tooMuch = billing.pay("50");
        billing.pay("40");
        service.pass(Duration.ofDays(1));
        billing.pay("100");

        Response result =
                admin.post("/budgets/backtest", json("{'currency': 'USD', 'window': 'day', 'max_amount': 100}"));

        assertThat(List.of(result.at("checked"), result.at("stopped"), result.at("data/0/id")))
                .containsExactly("4", "1", tooMuch.at("id"));
        assertThat(admin.get("/budgets").json().path("data")).isEmpty();
    }

    @Test
    void aMisspeltNameIsPointedOut() {
        Response saved =
                putBudget("typo", "'callers': ['biling'], 'payees': ['Acme'], 'window': 'day', 'max_count': 1");

        assertThat(saved.json().path("warnings"))
                .extracting(JsonNode::asString)
                .containsExactly("No caller is named biling.", "No payee has the id Acme.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"day", "week", "month", "total", "PT7H", "P1W"})
    void theRunningTotalAlwaysEqualsARecount(String window) {
        String fields =
                "'each': 'payee', 'currency': 'USD', 'window': '%s', 'time_zone': 'America/Santiago', 'max_amount': 900, 'when_exceeded': 'hold'";
        putBudget("running", fields, window);
        Random random = new Random(window.hashCode());
        for (int step = 0; step < 12; step++) {
            service.sandbox().switchTo(random.nextInt(4) == 0 ? SandboxMode.DECLINE : SandboxMode.UP);
            Response reply = pay(
                    billing,
                    "'amount': %d, 'payee': %s",
                    1 + random.nextInt(1200),
                    random.nextBoolean() ? "null" : "\"acme\"");
            service.pass(Duration.ofMinutes(random.nextInt(600)));
            if (reply.status() == 202) {
                approve(reply);
            }
            JsonNode recounted = putBudget("recounted", fields, window).json().path("allowances");

            assertThat(admin.get("/budgets/running").json().path("allowances")).isEqualTo(recounted);
            service.pass(Duration.ofHours(random.nextInt(4) == 0 ? 100 : 0));
        }
        assertThat(charged()).hasSizeGreaterThan(3);
    }

    private Response approve(Response held) {
        return finance.post("/payments/" + held.at("id") + "/approve", "");
    }

    @Test
    void aClientSeesOnlyTheAllowancesOfItsOwnPayees() {
        Client agent = addCaller("agent", USD_LIMITS + ", 'payees': ['acme']");
        putBudget(
                "each",
                "'each': 'payee', 'payees': ['acme', 'dana'], 'currency': 'USD', 'window': 'day', 'max_amount': 100");
        putBudget("other", "'payees': ['dana'], 'window': 'day', 'max_count': 5");
        pay(billing, "'amount': 100, 'payee': 'dana'");
        pay(agent, "'amount': 10, 'payee': 'acme'");
        assertThat(each(agent.get("/budgets"), "remaining")).containsExactly("90.00");
        pay(billing, "'amount': 30, 'payee': 'acme'");

        Response mine = agent.get("/budgets");

        assertThat(each(mine, "spent")).containsExactly("10.00");
        assertThat(mine.body() + pay(agent, "'amount': 61, 'payee': 'acme'").body())
                .contains("is more than is left")
                .doesNotContain("30.00", "40.00", "60.00", "101.00");
        assertThat(mine.body() + tool(agent, "get_budgets", "")).doesNotContain("dana");
        assertThat(admin.get("/budgets/each").at("remaining")).isEqualTo("0.00");
    }

    @Test
    void eventsFireForABudgetThatWasSavedNearlySpentAndForARefusedApproval() {
        Response held = billing.pay("1500");
        billing.pay("85");
        putBudget("cap", "'currency': 'USD', 'window': 'day', 'max_amount': 100");

        billing.pay("1");
        approve(held);

        assertThat(events("budget."))
                .extracting(event -> event.path("type").asString())
                .containsExactly("budget.nearly_spent", "budget.exceeded");
    }

    @ParameterizedTest
    @CsvSource({"deny, refuse", "hold, hold"})
    void aReplaySaysWhatABudgetMadeOfTheDecisionAndDoesNotPay(String action, String decision) {
        putBudget("cap", "'window': 'day', 'max_count': 0, 'when_exceeded': '%s'", action);

        Response replay = oncall.post("/runs/" + billing.pay("5").at("run_id") + "/replay", json("{'level': 'full'}"));

        assertThat(Stream.of("matches", "recorded/decision", "overruled/decision", "sandbox/charges")
                        .map(replay::at))
                .containsExactly("true", "pay", decision, "0");
        assertThat(replay.at("overruled/message")).contains("The budget cap");
    }
}
