package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import dev.paymentagent.workflow.WorkflowRunner;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Questions, previews and their answers, with no model. Money is checked against the provider's books. */
class ConversationTest extends AbstractControlsTest {

    @Test
    void aQuestionSaysWhatIsMissingWhatIsKnownAndWhatCanBeChosen() {
        Response asked = billing.say("Pay Dana for 3 hours at $40");

        assertThat(asked.summary()).isEqualTo("422 needs_clarification no");
        assertThat(asked.missing()).containsExactly("amount");
        assertThat(Stream.of("kind", "amount", "currency", "payee").map(field -> asked.at("draft/" + field)))
                .containsExactly("charge", null, "USD", "dana");
        assertThat(asked.choices()).containsExactly("charge 120.00 USD dana", "charge 40.00 USD dana");
        assertThat(asked.at("choices/0/evidence")).isEqualTo("3 hours at $40");
        assertThat(billing.get("/runs/" + asked.at("run_id")).choices()).isEqualTo(asked.choices());
        assertThat(charged()).isEmpty();
    }

    @Test
    void aNumberIsNotBothAnOrderAndItsAmount() {
        pay(billing, "'amount': 950, 'reference': '618'");

        Response asked = billing.say("Refund 618");

        assertThat(asked.missing()).containsExactly("amount");
        assertThat(asked.choices()).isEmpty();
    }

    @Test
    void anAnswerKeepsThePayeePayerReferenceAndMemoOfEarlierTurns() {
        Response first = pay(
                billing,
                "'instruction': 'Pay Bob', 'reference': 'R-1', 'memo': 'Logo', 'customer': 'cus_7', 'payment_method': 'pm_7'");
        Response second = billing.answer(first, "Dana");
        Response paid = billing.answer(second, "120");

        assertThat(first.missing()).containsExactly("amount", "payee");
        assertThat(second.missing()).containsExactly("amount");
        assertThat(second.json().at("/draft/sources").toString())
                .isEqualTo(json("[{'field':'payee','turn':2,'words':'Dana'}]"));
        assertThat(Stream.of("status", "payee", "reference", "memo", "customer").map(paid::at))
                .containsExactly("succeeded", "dana", "R-1", "Logo", "cus_7");
        assertThat(charged()).containsExactly("120.00");
        Stream.of(first, second, paid).forEach(this::assertReplays);
        assertThat(oncall.post("/runs/" + first.at("run_id") + "/replay", json("{'level': 'trace'}"))
                        .body())
                .contains("answered by billing, in run " + second.at("run_id"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Pay Dana                    | 120                      | 120.00 USD dana
            Pay Dana                    | $1,20                    | 1.20 USD dana
            Pay Dana                    | It's 120 dollars, thanks | 120.00 USD dana
            Pay Dana                    | one hundred and twenty   | 120.00 USD dana
            Pay Dana                    | Pay €120                 | 120.00 EUR dana
            Pay Dana £100 ex VAT        | 120                      | 120.00 GBP dana
            Pay Dana 500 P              | 5 GBP                    | 5.00 GBP dana
            Pay Bob $50                 | Acme                     | 50.00 USD acme
            Pay Bob $50                 | to acme, please          | 50.00 USD acme
            Pay Dana $51, no rush       | Yes                      | 51.00 USD dana
            Pay Dana $50 tomorrow       | Pay Dana $50 now         | 50.00 USD dana
            Reimburse Dana $86.40       | pay                      | 86.40 USD dana
            Pay Dana $50 or $60         | option ２                | 60.00 USD dana
            Pay Dana $50 or $60         | The second one.          | 60.00 USD dana
            Pay $900 for January rent   | the merchant             | 900.00 USD null
            Process a payment           | 7.50                     | 7.50 USD null
            """)
    void anAnswerThatCodeReadsWholePays(String text, String answer, String payment) {
        Response paid = billing.answer(billing.say(text), answer);

        assertThat(paid.at("amount") + " " + paid.at("currency") + " " + paid.at("payee"))
                .as(paid.body())
                .isEqualTo(payment);
        assertThat(charged()).containsExactly(paid.at("amount"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Pay Dana                     | 120 later        |
            Pay Dana                     | not 120          |
            Pay Dana                     | 120 to Acme      | charge 120.00 USD acme
            Pay Dana                     | 120 to Bob       |
            Pay Dana                     | fünfzig Euro     | charge 50.00 EUR dana
            Pay Dana                     | 1.005            | charge 1005.00 USD dana
            Pay Dana                     | 0                |
            Pay Dana                     | yes              |
            Pay Dana £100 ex VAT         | $120             | charge 120.00 USD dana
            Pay Dana in euros            | 120              |
            Pay Dana later               | 120              | charge 120.00 USD dana
            Do not pay Dana $50          | 50               |
            Pay Dana $50 or $60          | 2                | charge 60.00 USD dana
            Pay Dana $50 or $60          | two, please      | charge 60.00 USD dana
            Pay Dana £100 ex VAT         | yes              | charge 100.00 GBP dana
            Pay Dana $50 or $60          | yes              | charge 50.00 USD dana
            Pay Dana 500 P               | 500              | charge 500.00 GBP dana
            Pay Bob $50                  | Carol            |
            Pay Bob $50                  | 50               |
            Pay Dana's savings account   | 50               | charge 50.00 USD dana
            Pay Dana from my savings     | 50               | charge 50.00 USD dana
            compensate bob               | 50               |
            """)
    void anAnswerThatLeavesADoubtGetsAnotherQuestion(String text, String answer, String firstChoice) {
        Response asked = billing.answer(billing.say(text), answer);

        assertThat(asked.summary()).isEqualTo("422 needs_clarification no");
        assertThat(asked.choices().stream().findFirst().orElse(null)).isEqualTo(firstChoice);
        assertThat(charged()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"no", "No, thanks.", "cancel", "Don't pay"})
    void noEndsTheConversationForEveryTurn(String no) {
        Response asked = billing.key("k").say("Pay Dana $51, no rush");

        Response ended = billing.answer(asked, no);

        assertThat(List.of(
                        ended,
                        billing.choose(asked, 0),
                        billing.answer(ended, "yes"),
                        billing.key("k").say("Pay Dana $51, no rush")))
                .allSatisfy(
                        reply -> assertThat(reply.summary() + reply.choices()).isEqualTo("409 not_paid no[]"));
        assertThat(charged()).isEmpty();
        assertReplays(ended);
    }

    @Test
    void noAfterAPaymentTellsOfThatPayment() {
        Response asked = billing.say("Pay Dana $51, no rush");
        Response paid = billing.choose(asked, 0);

        assertThat(billing.answer(asked, "no").at("id")).isEqualTo(paid.at("id"));
    }

    @Test
    void aChoiceShowsItsCustomer() {
        pay(billing, "'amount': 30, 'customer': 'cus_eve', 'payment_method': 'pm_1'");
        pay(billing, "'amount': 40, 'customer': 'cus_bob', 'payment_method': 'pm_2'");

        assertThat(billing.say("Refund $20 of the last payment")
                        .json()
                        .path("choices")
                        .findValuesAsString("customer"))
                .containsExactly("cus_bob", "cus_eve");
    }

    @Test
    void aRefundIsOfferedAndAnswered() {
        String id = pay(billing, "'amount': 200, 'payee': 'dana'").at("id");

        Response half = billing.say("Refund half of " + id);
        Response either = billing.say("Devuelve 50 USD a Dana");
        Response which = billing.answer(billing.say("Refund $5 of invoice 77"), id);

        assertThat(half.choices()).containsExactly("refund 100.00 USD " + id);
        assertThat(either.choices()).containsExactly("charge 50.00 USD dana", "refund 50.00 USD " + id);
        assertThat(which.at("refund_of")).isEqualTo(id);
        assertThat(billing.choose(half, 0).status()).isEqualTo(201);
        assertThat(billing.choose(either, 1).status()).isEqualTo(201);
        assertThat(paid(PaymentKind.REFUND)).containsExactly("5.00", "100.00", "50.00");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Refund Bob                     | %s          | refund 200.00
            Refund Acme                    | %s          |
            Do not refund %s               | Refund Bob  |
            Refund $20 of %s or $30        | Bob         | refund 20.00
            Refund half of my last payment | %s          | refund 100.00
            Refund half of %s              | refund      | refund 100.00
            Refund part of %s              | half        | refund 100.00
            Refund part of %s              | Refund %s   | refund 200.00
            Refund $20 of %s or $30        | pay         |
            """)
    void anAnswerNeverRefundsAnotherPayeeOrMoreThanWasAskedUnconfirmed(String text, String answer, String firstChoice) {
        String id = pay(billing, "'amount': 200, 'payee': 'dana'").at("id");

        Response asked = billing.answer(billing.say(text.formatted(id)), answer.formatted(id));

        assertThat(asked.summary()).isEqualTo("422 needs_clarification no");
        assertThat(asked.choices().stream().findFirst().orElse(null))
                .isEqualTo(firstChoice == null ? null : firstChoice + " USD " + id);
        assertThat(paid(PaymentKind.REFUND)).isEmpty();
    }

    @Test
    void oneConversationPaysOnceWhateverIsRacedOrRepeated() {
        Response first = billing.say("Pay Dana $50 or $60");
        Response second = billing.answer(first, "maybe 70");

        List<Response> raced = Race.of(12, i -> switch (i % 4) {
            case 0 -> billing.choose(first, 0);
            case 1 -> billing.choose(first, 1);
            case 2 -> billing.choose(second, 0);
            default -> billing.key("k" + i).answer(first, "80");
        });
        service.clock.advance(Duration.ofDays(2));
        Response late = billing.post("/runs/" + first.at("run_id") + "/answer", json("{'choice': 'any'}"));

        assertThat(raced).extracting(Response::status).containsAnyOf(201).isSubsetOf(201, 409);
        assertThat(charged()).containsExactly(late.at("amount"));
        assertThat(late.header("Idempotent-Replayed")).isEqualTo("true");
        assertThat(billing.answer(second, "never mind").at("id")).isEqualTo(late.at("id"));
    }

    @Test
    void theFirstRequestsKeyFindsThePaymentEvenIfItWasAskedTwice() {
        Response asked = billing.key("k").say("Pay Dana");
        Response askedAgain = billing.key("k").say("Pay Dana");
        Response paid = billing.answer(asked, "120");

        assertThat(billing.key("k").say("Pay Dana").at("id")).isEqualTo(paid.at("id"));
        assertThat(billing.answer(askedAgain, "130").at("id")).isEqualTo(paid.at("id"));
        assertThat(charged()).containsExactly("120.00");
    }

    @Test
    void anAnswerThatCertainlyFailedCanBeGivenAgainButADeclineIsFinal() {
        Response failing = billing.preview("Pay Dana $5");
        Response declined = billing.preview("Pay Dana $6");
        service.sandbox().switchTo(SandboxMode.DOWN);
        assertThat(billing.choose(failing, 0).summary()).isEqualTo("502 provider_unavailable no");
        service.sandbox().switchTo(SandboxMode.DECLINE);
        assertThat(billing.choose(declined, 0).status()).isEqualTo(402);
        service.sandbox().switchTo(SandboxMode.UP);

        assertThat(billing.choose(failing, 0).status()).isEqualTo(201);
        assertThat(billing.choose(declined, 0).status()).isEqualTo(402);
        assertThat(charged()).containsExactly("5.00");
    }

    @Test
    void onlyTheCallerThatWasAskedAnswersAndOnlyWithinAnHour() {
        Client both = addCaller("both", "'roles': ['client', 'approver']");
        Response asked = billing.say("Pay Dana $51, no rush");
        Response other = billing.say("Pay Dana $52, no rush");

        assertThat(support.choose(asked, 0).status()).isEqualTo(404);
        assertThat(both.choose(asked, 0).status()).isEqualTo(403);
        assertThat(finance.choose(asked, 0).status()).isEqualTo(403);
        assertThat(billing.post(
                                "/runs/" + asked.at("run_id") + "/answer",
                                json("{'choice': '%s'}", other.at("choices/0/id")))
                        .summary())
                .isEqualTo("400 invalid_request no");
        service.clock.advance(Duration.ofMinutes(59));
        assertThat(billing.choose(other, 0).status()).isEqualTo(201);
        service.clock.advance(Duration.ofMinutes(1));
        assertThat(billing.choose(asked, 0).summary()).isEqualTo("409 wrong_state no");
        assertThat(charged()).containsExactly("52.00");
    }

    @Test
    void aRunThatAskedNothingAndAWorkflowsStepCannotBeAnswered() {
        String workflow = billing.post("/workflows", json("{'steps': [{'id': 'a', 'instruction': 'Pay Dana'}]}"))
                .at("id");
        service.bean(WorkflowRunner.class).runOnce();
        String step = billing.get("/workflows/" + workflow).at("steps/0/run_id");

        assertThat(billing.post("/runs/" + step + "/answer", json("{'text': '5'}"))
                        .at("code"))
                .isEqualTo("wrong_state");
        assertThat(billing.answer(billing.pay("99999"), "5").at("code")).isEqualTo("wrong_state");
        assertThat(billing.answer(billing.pay("7"), "5").summary()).isEqualTo("409 wrong_state unknown");
        assertThat(charged()).containsExactly("7.00");
    }

    @Test
    void everyKindOfPreviewIsConfirmedAsItWasShown() {
        Response text = billing.preview("Pay Dana $50");
        Response fields = billing.post("/payments/preview", json("{'amount': 20, 'payee': 'Acme'}"));
        Response paid = billing.choose(text, 0);
        Response refund = billing.post("/payments/" + paid.at("id") + "/refunds/preview", "");
        Response stale = billing.post("/payments/" + paid.at("id") + "/refunds/preview", "");

        assertThat(text.missing()).isEmpty();
        assertThat(refund.choices()).containsExactly("refund 50.00 USD " + paid.at("id"));
        assertThat(billing.choose(fields, 0).at("payee")).isEqualTo("acme");
        assertThat(billing.choose(refund, 0).status()).isEqualTo(201);
        assertThat(billing.choose(stale, 0).at("code")).isEqualTo("policy_denied");
        assertThat(charged()).containsExactly("50.00", "20.00");
        assertThat(paid(PaymentKind.REFUND)).containsExactly("50.00");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'name': 'Dana', 'account': 'acct_other'}
            {'name': 'Mallory', 'account': 'acct_dana'}
            ``""")
    void aChoiceWhosePayeeHasChangedIsAConflict(String change) {
        Response preview = billing.preview("Pay Dana $50");
        Response asked = billing.say("Pay Dana");
        assertThat((change.isEmpty() ? delete(oncall, "/payees/dana") : oncall.put("/payees/dana", json(change)))
                        .status())
                .isIn(200, 204);

        assertThat(billing.choose(preview, 0).summary()).isEqualTo("409 wrong_state no");
        assertThat(billing.answer(preview, "hmm").summary()).isEqualTo("409 wrong_state no");
        assertThat(billing.answer(asked, "55").summary()).isEqualTo("409 wrong_state no");
        assertThat(charged()).isEmpty();
    }

    @Test
    void limitsApprovalAndPowersApplyToAnAnswer() {
        Client agent = addCaller("agent", USD_LIMITS + ", 'payees': ['dana']");
        Response asked = agent.say("Pay Dana");
        Response later = agent.preview("Pay Dana $9");

        assertThat(agent.answer(asked, "501").at("code")).isEqualTo("policy_denied");
        Response held = agent.answer(asked, "300");
        assertThat(held.at("status")).isEqualTo("awaiting_approval");
        assertThat(agent.answer(asked, "5").at("id")).isEqualTo(held.at("id"));
        putCaller("agent", USD_LIMITS + ", 'payees': ['acme']");
        assertThat(agent.choose(later, 0).at("code")).isEqualTo("wrong_state");
        assertThat(charged()).isEmpty();
    }

    @Test
    void anAgentAnswersOverMcp() {
        JsonNode asked =
                tool(billing, "process_payment", "'idempotency_key': 'k', 'instruction': 'Pay Dana $51, no rush'");
        String answer = json(
                "'run_id': '%s', 'choice': '%s'",
                asked.path("run_id").asString(), asked.at("/choices/0/id").asString());

        assertThat(asked.path("advice").asString()).contains("answer_question");
        assertThat(tool(billing, "answer_question", answer).path("replayed").asBoolean())
                .isFalse();
        assertThat(tool(billing, "answer_question", answer).path("replayed").asBoolean())
                .isTrue();
        assertThat(tool(billing, "answer_question", answer + ", 'text': '5'")
                        .path("charged")
                        .asString())
                .isEqualTo("unknown");
        assertThat(tool(billing, "get_payment", "'idempotency_key': 'k'")
                        .path("amount")
                        .asString())
                .isEqualTo("51.00");
        assertThat(charged()).containsExactly("51.00");
    }

    @Test
    void aQuestionAboutATotalIsAnsweredFromTheLedger() {
        pay(billing, "'amount': 7, 'payee': 'acme'");
        service.clock.advance(Duration.ofDays(40));
        refund(billing, pay(billing, "'amount': '10.50', 'payee': 'acme'"), "2");
        pay(billing, "'amount': 20, 'payee': 'acme'");
        pay(billing, "'amount': 3, 'currency': 'EUR', 'payee': 'acme'");
        pay(billing, "'amount': 2000, 'payee': 'acme'");
        pay(billing, "'amount': 40, 'payee': 'dana'");
        pay(support, "'amount': 80, 'payee': 'acme'");

        Response month = billing.say("How much did we pay Acme this month?");

        assertThat(month.summary()).isEqualTo("200 answered no");
        assertThat(month.at("message"))
                .endsWith(
                        "3.00 EUR was paid to Acme (acme) in 1 payment; 30.50 USD was paid to Acme (acme) in 2 payments, of which 2.00 USD was refunded.");
        assertThat(billing.say("how much have I spent in total").at("totals/1/paid"))
                .isEqualTo("77.50");
        assertThat(billing.say("How much did we pay Acme yesterday?").at("message"))
                .endsWith("nothing was paid to Acme (acme).");
        assertThat(billing.say("How much did we pay Acme since Easter?").at("message"))
                .startsWith("There is no total");
        assertReplays(month);
    }

    @Test
    void anAnswerCanBePreviewedAndEveryTurnFindsTheOnePayment() {
        Response question = billing.preview("Pay $20 or $30");
        String first = "/runs/" + question.at("run_id");
        Response twenty =
                billing.post(first + "/answer/preview", Json.write(Map.of("choice", question.at("choices/0/id"))));
        Response thirty =
                billing.post(first + "/answer/preview", Json.write(Map.of("choice", question.at("choices/1/id"))));
        assertThat(twenty.at("decision")).isEqualTo("pay");
        assertThat(billing.get(first + "/payment").status()).isEqualTo(404);
        assertThat(service.sandbox().status().calls()).isZero();

        String paid = billing.choose(twenty, 0).at("id");
        billing.choose(thirty, 0);

        assertThat(List.of(question, twenty, thirty))
                .allSatisfy(turn -> assertThat(billing.get("/runs/" + turn.at("run_id") + "/payment")
                                .at("id"))
                        .isEqualTo(paid));
        assertThat(service.sandbox().status().charges()).isOne();
    }
}
