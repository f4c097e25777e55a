package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Payments that wait for their time, or for the provider. */
class ScheduleTest extends AbstractControlsTest {

    private static final String WAITS = "'amount': %s, 'wait_up_to': 'PT1H'";

    @Test
    void aPaymentThatMeetsAnOpenCircuitIsSentOnceWhenTheProviderIsBack() {
        openTheCircuit();
        Response waiting = pay(billing.key("k"), WAITS, 50);
        assertThat(waiting.summary()).isEqualTo("202 scheduled no");
        assertThat(waiting.at("final") + " " + waiting.at("fallback/name")).isEqualTo("false wait_for_provider");
        assertThat(billing.pay("5").summary()).isEqualTo("503 circuit_open no");
        assertThat(pay(billing.key("k"), WAITS, 50).at("id")).isEqualTo(waiting.at("id"));

        passSeconds(130);
        assertThat(now(waiting).at("status")).as("its trials have failed").isEqualTo("scheduled");
        service.sandbox().switchTo(SandboxMode.UP);
        passSeconds(70);

        assertThat(pay(billing.key("k"), WAITS, 50).summary()).isEqualTo("201 succeeded yes");
        assertThat(charged()).containsExactly("50.00");
        assertThat(events("payment.settled"))
                .filteredOn(event -> event.at("/data/payment_id").asString().equals(waiting.at("id")))
                .hasSize(1);
        assertReplays(waiting);
    }

    @Test
    void anAttemptThatAnOutageFailedWaitsAndADeclineDoesNot() {
        service.sandbox().switchTo(SandboxMode.DECLINE);
        assertThat(pay(billing, WAITS, 5).summary()).isEqualTo("402 declined no");
        service.sandbox().switchTo(SandboxMode.DOWN);
        assertThat(pay(billing, WAITS, 7).summary()).isEqualTo("202 scheduled no");

        service.sandbox().switchTo(SandboxMode.UP);
        passSeconds(3);

        assertThat(charged()).containsExactly("7.00");
    }

    @Test
    void anAttemptThatMayHaveChargedIsNeverSentAgain() {
        service.sandbox().switchTo(SandboxMode.LOSE_REPLY);
        assertThat(pay(billing, WAITS, 7).summary()).isEqualTo("202 pending unknown");

        passSeconds(60);

        assertThat(charged()).containsExactly("7.00");
    }

    @Test
    void whenItsTimeRunsOutItEndsUnpaidAndFreesItsReference() {
        openTheCircuit();
        Response waiting = pay(billing.key("k"), WAITS + ", 'reference': 'r'", 50);
        assertThat(pay(billing, WAITS + ", 'reference': 'r'", 50).at("code")).isEqualTo("duplicate_reference");

        service.sandbox().switchTo(SandboxMode.UP);
        service.pass(Duration.ofHours(1));

        assertThat(now(waiting).summary() + " " + now(waiting).at("cause")).isEqualTo("200 cancelled no expired");
        assertThat(pay(billing.key("k"), WAITS + ", 'reference': 'r'", 50).summary())
                .isEqualTo("409 not_paid no");
        assertThat(charged()).isEmpty();
        assertThat(pay(billing, "'amount': 50, 'reference': 'r'").status()).isEqualTo(201);
    }

    @Test
    void aPaymentWaitsForItsTimeUnlessItIsCancelled() {
        Response kept = payIn(billing, Duration.ofDays(2), "'amount': 50");
        Response cancelled = payIn(billing, Duration.ofDays(2), "'amount': 60");
        assertThat(kept.summary()).isEqualTo("202 scheduled no");
        assertThat(each(billing.get("/payments?status=scheduled"), "amount")).containsExactly("60.00", "50.00");
        assertThat(cancel(support, cancelled).status()).isEqualTo(404);
        assertThat(cancel(billing, cancelled).summary()).isEqualTo("200 cancelled no");

        service.pass(Duration.ofDays(2).minusMillis(1));
        assertThat(charged()).isEmpty();
        passSeconds(3);

        assertThat(charged()).containsExactly("50.00");
        assertThat(cancel(billing, kept).summary()).isEqualTo("409 wrong_state yes");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        'pay_at': '2020-01-01T00:00:00Z'          | pay_at is in the past
        'pay_at': '+999999999-01-01T00:00:00Z'    | at most 366 days
        'pay_at': '2030-01-01'                    | with an offset
        'wait_up_to': '2 hours'                   | ISO 8601
        'wait_up_to': 'PT0S'                      | from PT1S
        'wait_up_to': 'P31D'                      | to P30D
        """)
    void aBadTimeIsRefused(String field, String cause) {
        Response refused = pay(billing, "'amount': 5, " + field);

        assertThat(refused.summary()).isEqualTo("400 invalid_request no");
        assertThat(refused.at("detail")).contains(cause);
    }

    @Test
    void aKeyIsAnsweredAfterItsTimeAndIsNotReusedForAnotherTime() {
        String fields = "'amount': 5, 'pay_at': '" + service.clock.instant().plusSeconds(60) + "'";
        Response first = pay(billing.key("k"), fields);
        assertThat(payIn(billing.key("k"), Duration.ofHours(1), "'amount': 5").at("code"))
                .isEqualTo("idempotency_key_reused");

        service.pass(Duration.ofHours(1));

        assertThat(pay(billing.key("k"), fields).at("id")).isEqualTo(first.at("id"));
        assertThat(charged()).containsExactly("5.00");
    }

    @Test
    void authorityAndBudgetsAreCheckedAgainWhenItIsSent() {
        putBudget("small", "'callers': ['support'], 'currency': 'USD', 'window': 'total', 'max_amount': 60");
        Response suspended = payIn(careful, Duration.ofHours(1), "'amount': 10");
        Response moved = payIn(billing, Duration.ofHours(1), "'amount': 20, 'payee': 'dana'");
        Response overBudget = payIn(support, Duration.ofHours(1), "'amount': 30");
        support.pay("40");
        suspend("careful");
        oncall.put("/payees/dana", json("{'name': 'Dana', 'account': 'acct_other'}"));

        service.pass(Duration.ofHours(1));
        passSeconds(4);

        assertThat(List.of(suspended, moved, overBudget))
                .extracting(payment ->
                        now(payment).at("status") + " " + now(payment).at("cause"))
                .containsExactly("awaiting_approval null", "failed policy_denied", "failed policy_denied");
        assertThat(charged()).containsExactly("40.00");
    }

    @Test
    void aPaymentCountsOnTheDayWhenItIsSent() {
        Client agent = addCaller("agent", "'limits': {'USD': {'per_day': '100'}}");
        agent.pay("100");
        payIn(agent, Duration.ofDays(1), "'amount': 80");

        service.pass(Duration.ofDays(1));

        assertThat(agent.pay("30").at("code")).isEqualTo("policy_denied");
        assertThat(charged()).containsExactly("100.00", "80.00");
    }

    @Test
    void approvalCanBeGivenAheadAndDuringAnOutage() {
        Client agent = addCaller("agent", USD_LIMITS);
        Response ahead = payIn(agent, Duration.ofDays(5), "'amount': 300");
        assertThat(ahead.summary()).isEqualTo("202 awaiting_approval no");
        service.pass(Duration.ofDays(3));
        assertThat(approve(finance, ahead).summary()).isEqualTo("202 scheduled no");
        openTheCircuit();
        assertThat(approve(finance, pay(agent, WAITS, 250)).summary()).isEqualTo("202 scheduled no");

        service.sandbox().switchTo(SandboxMode.UP);
        passSeconds(65);
        assertThat(charged()).containsExactly("250.00");
        service.pass(Duration.ofDays(2));

        assertThat(charged()).containsExactly("250.00", "300.00");
    }

    @Test
    void aThresholdThatWasLoweredMeanwhileHoldsIt() {
        Client agent = addCaller("agent", USD_LIMITS);
        Response payment = payIn(agent, Duration.ofHours(1), "'amount': 150");
        putCaller("agent", "'limits': {'USD': {'approval_above': '100'}}");

        service.pass(Duration.ofHours(1));

        assertThat(now(payment).at("status")).isEqualTo("awaiting_approval");
        assertThat(approve(finance, payment).summary()).isEqualTo("201 succeeded yes");
    }

    @Test
    void aBacklogStartsWithTheOneTrialAndCallersTakeTurns() {
        openTheCircuit();
        IntStream.range(0, 40).forEach(n -> pay(billing, WAITS, 1));
        IntStream.range(0, 3).forEach(n -> pay(support, WAITS, 2));
        service.sandbox().switchTo(SandboxMode.UP);

        service.pass(Duration.ofSeconds(60));
        assertThat(charged()).hasSize(1);
        passSeconds(5);
        assertThat(charged()).hasSizeBetween(6, 20).filteredOn("2.00"::equals).hasSize(3);
        passSeconds(20);

        assertThat(charged()).hasSize(43);
    }

    @Test
    void aRefundCanWaitToo() {
        Response charge = billing.pay("50");
        openTheCircuit();
        assertThat(billing.post("/payments/" + charge.at("id") + "/refunds", json("{" + WAITS + "}", 20))
                        .summary())
                .isEqualTo("202 scheduled no");

        service.sandbox().switchTo(SandboxMode.UP);
        passSeconds(65);

        assertThat(paid(PaymentKind.REFUND)).containsExactly("20.00");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Pay $40 on Friday",
                "Pay $40 tomorrow",
                "Pay $40 on March 15",
                "Process payment of $40 on 15 March"
            })
    void aDayIsNotTakenForAPayee(String instruction) {
        assertThat(billing.say(instruction).choices())
                .singleElement()
                .asString()
                .startsWith("charge 40.00 USD")
                .endsWith("T09:00:00Z");
    }

    @Test
    void aDayInWordsIsOfferedWithItsDate() {
        Response asked = billing.say("Pay Acme $50 on Friday");
        Instant friday = LocalDate.now(service.clock)
                .with(TemporalAdjusters.next(DayOfWeek.FRIDAY))
                .atTime(9, 0)
                .toInstant(ZoneOffset.UTC);
        assertThat(asked.choices()).containsExactly("charge 50.00 USD acme " + friday);
        assertThat(asked.at("detail")).contains("on Friday, ", "at 09:00 UTC?");

        Response chosen = billing.answer(asked, "yes");
        assertThat(chosen.summary() + " " + chosen.at("pay_at")).isEqualTo("202 scheduled no " + friday);
        assertThat(charged()).isEmpty();
        service.pass(Duration.between(service.clock.instant(), friday));

        assertThat(charged()).containsExactly("50.00");
        assertReplays(asked);
        assertReplays(chosen);
    }

    @Test
    void aDayIsKeptThroughAnswersUntilTheCallerSaysNow() {
        Response asked = billing.answer(billing.say("Pay Acme tomorrow"), "Pay Acme $50");
        assertThat(asked.at("choices/0/order/pay_at")).isNotNull();
        Response later = billing.answer(asked, "in 3 days");
        assertThat(later.at("choices/0/order/pay_at"))
                .startsWith(LocalDate.now(service.clock).plusDays(3).toString());
        assertThat(charged()).isEmpty();

        assertThat(billing.answer(later, "Yes, pay now").summary()).isEqualTo("201 succeeded yes");
    }

    @Test
    void aConfirmedPreviewKeepsItsTime() {
        Instant at = service.clock.instant().plusSeconds(600);
        Response preview = billing.post("/payments/preview", json("{'amount': 5, 'pay_at': '%s'}", at));

        assertThat(preview.choices()).containsExactly("charge 5.00 USD " + at);
        assertThat(billing.choose(preview, 0).at("pay_at")).isEqualTo(at.toString());
        assertThat(charged()).isEmpty();
    }

    @Test
    void anAgentIsToldNotToPayAgainAndCanWithdraw() {
        openTheCircuit();
        JsonNode waiting = tool(
                billing,
                "process_payment",
                "'idempotency_key': 'k', 'amount': '5', 'wait_up_to': 'PT1H', 'pay_at': ''");

        assertThat(waiting.path("advice").asString()).contains("Do not pay again", "withdraw_payment");
        assertThat(tool(
                                billing,
                                "withdraw_payment",
                                "'payment_id': '%s'",
                                waiting.path("id").asString())
                        .path("status")
                        .asString())
                .isEqualTo("cancelled");
    }

    @Test
    void aScheduledPaymentKeepsItsInvoiceNumberAndIsSeenAsACopy() {
        payIn(careful, Duration.ofDays(3), "'amount': 5, 'payee': 'acme', 'invoice_number': '7'");
        assertThat(pay(billing, "'amount': 5, 'payee': 'acme', 'invoice_number': '7'")
                        .at("code"))
                .isEqualTo("duplicate_invoice");

        service.pass(Duration.ofDays(2).plusSeconds(1));
        assertThat(pay(careful, "'amount': 5, 'payee': 'acme'").at("status")).isEqualTo("awaiting_approval");
    }

    private Response payIn(Client caller, Duration delay, String fields) {
        return pay(caller, fields + ", 'pay_at': '%s'", service.clock.instant().plus(delay));
    }

    private static Response cancel(Client caller, Response payment) {
        return caller.post("/runs/" + payment.at("run_id") + "/cancel", "");
    }

    private void openTheCircuit() {
        service.sandbox().switchTo(SandboxMode.DOWN);
        IntStream.range(0, 3).forEach(n -> assertThat(support.pay("1").status()).isEqualTo(502));
    }

    private void passSeconds(int seconds) {
        IntStream.range(0, seconds).forEach(n -> service.pass(Duration.ofSeconds(1)));
    }
}
