package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeAgent;
import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.caller.CallerDefinition;
import dev.paymentagent.caller.CallerService;
import dev.paymentagent.json.Json;
import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.provider.stripe.FakeReply;
import dev.paymentagent.provider.stripe.FakeRequest;
import dev.paymentagent.provider.stripe.Fault;
import dev.paymentagent.reconciliation.BooksComparison;
import dev.paymentagent.testing.Samples;
import dev.paymentagent.web.EditCondition;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CheckCommandTest extends AbstractCheckTest {

    @Test
    void soundSettingsPassAndPayMakesAndRefundsOnePayment() throws IOException {
        boss.put("/payees/dana", "{\"name\":\"Dana\",\"account\":\"acct_dana\"}");
        try (FakeAgent agent = new FakeAgent().then(FakeAgent.Reply.rpcError(-32001))) {
            Report report = check(
                    true,
                    "payments.agents.risk.url=" + agent.url(),
                    "payments.risk-agent=risk",
                    "payments.limits.USD.approval-above=0");

            assertThat(report.lines())
                    .map(line -> line.split(":")[0])
                    .containsExactly(
                            "OK    settings",
                            "OK    database",
                            "OK    stripe key",
                            "OK    stripe disputes",
                            "OK    payer of shop",
                            "OK    payee dana",
                            "OK    model gpt-6-luna",
                            "OK    agent risk",
                            "OK    test payment",
                            "Every check passed.");
            assertThat(report.exitCode()).isZero();
            assertThat(agent.params("SendMessage")).isEmpty();
        }
        assertThat(charged()).containsExactly(100L);
        assertThat(refunded()).containsExactly(100L);
        assertThat(boss.get("/payments").json().path("data")).isEmpty();
        assertThat(service.bean(BooksComparison.class)
                        .compare(clock.instant(), clock.instant().plusSeconds(1), BooksComparison.Mode.REPORT)
                        .differences())
                .isEmpty();
    }

    @Test
    void eachFailureHasALineWithItsRemedyAndNothingIsWritten() throws IOException {
        boss.put("/payees/gone", "{\"name\":\"Gone\",\"account\":\"acct_missing\"}");
        boss.put("/payees/new", "{\"name\":\"New\",\"account\":\"acct_inactive\"}");
        model.answerWith(request -> request.path("model").asString().equals("talker")
                ? Reply.say("I would be glad to help.")
                : Reply.raw(404, "{\"error\":{\"code\":\"model_not_found\"}}"));

        Report report = check(
                false,
                "payments.callers.shop.payment-method=pm_other",
                "payments.agent.fallback-model.name=talker",
                "payments.agents.risk.url=" + model.url());

        assertThat(report.exitCode()).isOne();
        assertThat(report.lines())
                .filteredOn(line -> line.startsWith("FAIL"))
                .satisfiesExactly(
                        line -> assertThat(line)
                                .contains("pm_other is not attached to cus_shop", "payments.callers.shop.customer"),
                        line -> assertThat(line).contains("payee gone", "no acct_missing in test mode"),
                        line -> assertThat(line).contains("payee new", "cannot receive transfers"),
                        line -> assertThat(line).contains("retired", "spring.ai.openai.chat.model"),
                        line -> assertThat(line).contains("model talker", "called no tool"),
                        line -> assertThat(line).contains("agent risk", "payments.agents.risk.url"));
        assertThat(sent(Endpoint.CREATE, Endpoint.CONFIRM, Endpoint.REFUND)).isEmpty();
    }

    @Test
    void aServerThatReturnsCallsAsTextOrIgnoresTheLimitFails() throws IOException {
        model.answerWith(request -> {
            if (request.path("model").asString().equals("printer")) {
                return Reply.say(
                                "<tool_call>{\"name\": \"process_payment\", \"arguments\": {\"amount\": \"50\"}}</tool_call>")
                        .usage(200, 16);
            }
            return request.has("tools")
                    ? Reply.pay("50", "USD")
                    : Reply.say("one, two, three").usage(30, 75);
        });

        assertThat(check(false, "payments.agent.fallback-model.name=printer").lines())
                .filteredOn(line -> line.startsWith("FAIL"))
                .satisfiesExactly(
                        line -> assertThat(line).contains("ignores the limit", "payments.agent.token-limit-field"),
                        line -> assertThat(line).contains("model printer", "tool calls as text"));
    }

    @Test
    void callersFromTheApiAndTheCapabilityForOnBehalfOfAreChecked() throws IOException {
        boss.put("/payees/abroad", "{\"name\":\"Abroad\",\"account\":\"acct_recipient\",\"on_behalf_of\":true}");
        Map.of("wrong", "{\"customer\":\"cus_wrong\",\"payment_method\":\"pm_other\"}", "lost", "{}")
                .forEach((name, json) -> service.bean(CallerService.class)
                        .put(
                                Samples.OPERATOR,
                                name,
                                Json.MAPPER.readValue(json, CallerDefinition.class),
                                EditCondition.NONE));

        assertThat(check(false).lines())
                .filteredOn(line -> line.matches("(FAIL|WARN).*"))
                .satisfiesExactly(
                        line -> assertThat(line).contains("WARN", "payer of lost", "name_payer"),
                        line -> assertThat(line).contains("FAIL", "payer of wrong", "customer in PUT /callers/wrong"),
                        line -> assertThat(line).contains("FAIL", "payee abroad", "card_payments"));
    }

    @Test
    void aKeyThatMayNotListRefundsFails() throws IOException {
        stripe.always(Fault.answer(FakeReply.error(403, "invalid_request_error", null)), Endpoint.LIST_REFUNDS);

        assertThat(check(false).lines()).anyMatch(line -> line.matches("FAIL +stripe key: .*refunds.*"));
    }

    @Test
    void aLiveKeyOnlyReadsEvenWithPay() throws IOException {
        Report report = check(true, "payments.stripe.api-key=sk_live_secret");

        assertThat(report.exitCode()).isOne();
        assertThat(String.join("\n", report.lines()))
                .contains(
                        "FAIL  database: This database belongs to stripe (test)",
                        "FAIL  stripe key: Stripe refuses the key",
                        "FAIL  test payment: Nothing was sent")
                .doesNotContain("sk_live_secret");
        assertThat(sent()).extracting(FakeRequest::endpoint).containsExactly(Endpoint.LIST_INTENTS);
    }

    @Test
    void aWrongSettingIsOneLine() throws IOException {
        assertThat(check(false, "payments.limit.USD.per-day=5"))
                .isEqualTo(new Report(
                        1,
                        List.of(
                                "FAIL  settings: payments.limit.USD.per-day is not a setting.",
                                "Checks that failed: 1.")));
        assertThat(check(true, "payments.risk-agent=typo").lines().get(0))
                .startsWith("FAIL  settings: payments.risk-agent");
    }

    @Test
    void aKeyIsCheckedForCustomersIfACallerRefundsCheckoutCharges() throws IOException {
        String power = "payments.callers.shop.checkout-refunds=P90D";
        assertThat(check(false, power).lines()).anyMatch(line -> line.startsWith("OK    stripe customers"));

        stripe.always(Fault.answer(FakeReply.error(403, "invalid_request_error", null)), Endpoint.LIST_SESSIONS);

        assertThat(check(false, power).lines())
                .anyMatch(line -> line.startsWith("WARN  stripe customers") && line.contains("Checkout Sessions"));
    }
}
