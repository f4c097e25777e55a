package dev.paymentagent.story;

import static dev.paymentagent.provider.stripe.Endpoint.CONFIRM;
import static dev.paymentagent.provider.stripe.Endpoint.CREATE;
import static dev.paymentagent.provider.stripe.Endpoint.REFUND;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.json.Json;
import dev.paymentagent.provider.stripe.FakeObject;
import dev.paymentagent.provider.stripe.FakeRequest;
import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.provider.stripe.Fault;
import dev.paymentagent.provider.stripe.Hold;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** Ways in which other payment systems have charged twice, or charged the wrong amount. */
@ExtendWith(OutputCaptureExtension.class)
class StripeChargesTest extends AbstractStripeTest {

    @Test
    void aRetryAfterALostReplyAndARestartNeitherAsksTheModelNorChargesAgain() {
        startOwnService();
        model.then(Reply.pay("50", "USD"), Reply.pay("60", "USD"));
        stripe.next(CONFIRM, Fault.commitThenDrop());
        Response first = shop.key("order-1").say("Process payment of $50");

        service.restart();
        connect();
        service.pass(Duration.ofSeconds(5));
        Response again = shop.key("order-1").say("Process payment of $50");

        assertThat(first.summary()).isEqualTo("202 pending unknown");
        assertThat(again.summary()).isEqualTo("201 succeeded yes");
        assertThat(again.at("id")).isEqualTo(first.at("id"));
        assertThat(model.count()).isEqualTo(1);
        assertThat(charged()).containsExactly(5000L);
    }

    @Test
    void equalRequestsUnderDifferentKeysAreEachCarriedOut() {
        model.then(Reply.pay("50", "USD"));
        Response first = withNewKey().say("Process payment of $50");
        withNewKey().say("Process payment of $50");
        refund(withNewKey(), first, "10");
        refund(withNewKey(), first, "10");

        assertThat(charged()).containsExactly(5000L, 5000L);
        assertThat(refunded()).containsExactly(1000L, 1000L);
        assertThat(sent(CREATE, CONFIRM, REFUND))
                .extracting(FakeRequest::idempotencyKey)
                .hasSize(6)
                .doesNotHaveDuplicates();
    }

    @Test
    void anInvoiceInDoubtCannotBePaidUnderANewKeyAndKeepsItsShareOfTheLimit() {
        stripe.next(CONFIRM, Fault.processing());
        Response first = payInvoice(withNewKey(), "300");

        Response second = payInvoice(withNewKey(), "300");
        assertThat(second.summary()).isEqualTo("409 duplicate_reference no");
        assertThat(second.at("payment_id")).isEqualTo(first.at("id"));
        assertThat(withNewKey().pay("201").summary()).isEqualTo("403 policy_denied no");

        stripe.succeed(intents().get(0).id());
        service.pass(Duration.ofSeconds(5));
        assertThat(now(first).at("status")).isEqualTo("succeeded");
        assertThat(withNewKey().pay("201").summary()).isEqualTo("403 policy_denied no");
        assertThat(charged()).containsExactly(30_000L);
    }

    @ParameterizedTest
    @CsvSource({"80,JPY,80", "380000,UGX,38000000", "500,ISK,50000", "5000,MGA,5000", "5.120,KWD,5120"})
    void anAmountReachesStripeInStripesOwnUnits(String amount, String currency, long onTheWire) {
        Response paid = withNewKey().post("/payments", Json.write(Map.of("amount", amount, "currency", currency)));

        assertThat(paid.summary()).isEqualTo("201 succeeded yes");
        assertThat(charged()).containsExactly(onTheWire);
        assertThat(intents().get(0).currency()).isEqualToIgnoringCase(currency);
    }

    @ParameterizedTest
    @CsvSource({"80.5,JPY", "5.124,KWD", "5000.50,MGA"})
    void anAmountThatWouldNeedRoundingIsRefused(String amount, String currency) {
        Response refused = withNewKey().post("/payments", Json.write(Map.of("amount", amount, "currency", currency)));

        assertThat(refused.summary()).isEqualTo("400 invalid_request no");
        assertThat(sent()).isEmpty();
    }

    @Test
    void onlyTheAmountInTheTextReachesStripe() {
        for (Reply wrong : List.of(Reply.pay("0.25", "USD"), Reply.pay("2500", "USD"), Reply.pay("25", "EUR"))) {
            model.then(wrong);
            assertThat(withNewKey().say("Process payment of $25").summary()).isEqualTo("422 needs_clarification no");
        }
        assertThat(sent()).isEmpty();

        model.then(Reply.pay("25.00", "USD"));
        withNewKey().say("Process payment of $25");
        assertThat(charged()).containsExactly(2500L);
    }

    @Test
    void aModelThatRepeatsItsCallOrFailsAfterItIsAskedOnceAndPaysOnce() {
        for (Reply afterwards : List.of(Reply.pay("25", "USD"), Reply.raw(500, "{}"))) {
            model.then(Reply.pay("25", "USD"), afterwards);
            Response paid = withNewKey().say("Process payment of $25");
            assertThat(paid.at("message")).isEqualTo("The payment of 25.00 USD succeeded.");
        }

        assertThat(model.count()).isEqualTo(2);
        assertThat(charged()).containsExactly(2500L, 2500L);
    }

    @Test
    void aModelThatMakesTwoCallsAtOncePaysAtMostOnce() {
        model.then(Reply.calls(Reply.pay("25", "USD"), Reply.pay("26", "USD")));
        assertThat(withNewKey().say("Process payment of $25").at("charged")).isEqualTo("no");
        model.then(Reply.calls(Reply.pay("25", "USD"), Reply.pay("25", "USD")));
        assertThat(withNewKey().say("Process payment of $25").at("charged")).isEqualTo("yes");

        assertThat(model.count()).isLessThanOrEqualTo(3);
        assertThat(charged()).containsExactly(2500L);
    }

    @Test
    void aPayeesAccountIsFrozenOnThePaymentAndItsRefundReversesTheTransfer() {
        boss.put("/payees/dana", "{\"name\":\"Dana\",\"account\":\"acct_old\"}");
        Response held = withNewKey().post("/payments", "{\"amount\":\"450\",\"payee\":\"dana\"}");
        boss.post("/payments/" + held.at("id") + "/approve", "");

        boss.put("/payees/dana", "{\"name\":\"Dana\",\"account\":\"acct_new\"}");
        refund(withNewKey(), held, "20");
        refund(withNewKey(), withNewKey().pay("30"), "5");

        assertThat(intents()).extracting(FakeObject::destination).containsExactly("acct_old", null);
        assertThat(refunded()).containsExactly(2000L, 500L);
        assertThat(sent(REFUND))
                .extracting(request -> request.params().get("reverse_transfer"))
                .containsExactly("true", null);
    }

    @Test
    void racingRefundsNeverAskStripeForMoreThanThePayment() {
        Response charge = withNewKey().pay("100");

        List<String> replies =
                Race.of(12, racer -> refund(withNewKey(), charge, "30").summary());

        assertThat(replies).containsOnly("201 succeeded yes", "403 policy_denied no");
        assertThat(sent(REFUND)).hasSize(3);
        assertThat(refunded()).containsExactly(3000L, 3000L, 3000L);
    }

    @Test
    void withoutAKeyNothingIsSent() {
        Response charge = withNewKey().pay("100");

        assertThat(shop.pay("5").summary()).isEqualTo("400 idempotency_key_required no");
        assertThat(refund(shop, charge, "5").summary()).isEqualTo("400 idempotency_key_required no");
        assertThat(sent(CREATE, REFUND)).hasSize(1);
    }

    @Test
    void declinesAndInvalidRequestsLeaveTheCircuitClosed() {
        for (int i = 0; i < 10; i++) {
            stripe.next(CONFIRM, Fault.decline("insufficient_funds"));
            assertThat(withNewKey().pay("5").at("decline_code")).isEqualTo("insufficient_funds");
            // A payer gets only five tries in a day.
            clock.advance(Duration.ofHours(6));
        }
        for (int i = 0; i < 10; i++) {
            assertThat(withNewKey().pay("0.10").at("decline_code")).isEqualTo("amount_too_small");
        }

        assertThat(circuitState()).isEqualTo("CLOSED");
        assertThat(intents()).extracting(FakeObject::status).containsOnly("canceled");
        assertThat(withNewKey().pay("5").summary()).isEqualTo("201 succeeded yes");
        assertThat(charged()).containsExactly(500L);
    }

    @Test
    void afterTheCooldownOneOfFiftyCallersIsTheTrialAndItsDeclineClosesTheCircuit() {
        openTheCircuit();
        clock.advance(Duration.ofSeconds(59));
        assertThat(withNewKey().pay("5").summary()).isEqualTo("503 circuit_open no");
        clock.advance(Duration.ofSeconds(1));
        CountDownLatch othersAnswered = new CountDownLatch(49);
        stripe.next(CONFIRM, call -> {
            Race.await(othersAnswered);
            return Fault.decline("do_not_honor").apply(call);
        });

        List<String> replies = Race.of(50, caller -> {
            String reply = withNewKey().pay("5").summary();
            othersAnswered.countDown();
            return reply;
        });

        assertThat(replies).containsOnlyOnce("402 declined no").containsOnly("402 declined no", "503 circuit_open no");
        assertThat(intents()).hasSize(1);
        assertThat(circuitState()).isEqualTo("CLOSED");
    }

    @Test
    void theSuccessOfACallFromBeforeTheOutageDoesNotCloseTheCircuit() {
        Hold hold = Hold.afterCommit();
        CompletableFuture<Response> old =
                heldAt(CONFIRM, hold, () -> withNewKey().pay("7"));
        openTheCircuit();
        clock.advance(Duration.ofSeconds(60));

        hold.release();

        assertThat(old.join().summary()).isEqualTo("201 succeeded yes");
        assertThat(circuitState()).isEqualTo("HALF_OPEN");
        assertThat(charged()).containsExactly(700L);
    }

    @Test
    void aDeadKeyOpensTheCircuitIsNamedInTheLogAndIsNeverShown(CapturedOutput log) {
        stripe.always(Fault.unauthorized());
        model.then(Reply.pay("5", "USD"));
        List<Response> replies = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            replies.add(withNewKey().say("Process payment of $5"));
        }

        assertThat(replies).extracting(Response::status).containsExactly(502, 502, 502, 503, 503);
        assertThat(sent()).hasSize(3);
        assertThat(log.getAll()).contains("check payments.stripe.api-key");

        String run = "/runs/" + replies.get(0).at("run_id");
        for (String path : List.of(run, "/payments", "/actuator/circuitbreakerevents", "/actuator/prometheus")) {
            replies.add(boss.get(path));
            assertThat(replies.get(replies.size() - 1).status()).as(path).isEqualTo(200);
        }
        replies.add(boss.get("/actuator/health"));
        replies.add(service.client().as("shop-key-mistyped").get("/payments"));
        replies.add(deliver(new FakeStripe.SignedEvent("{}", "t=1,v1=00")));
        String shown = log.getAll() + replies.stream().map(Response::body).collect(joining()) + model.requests();
        assertThat(shown)
                .doesNotContain(FakeStripe.API_KEY, FakeStripe.WEBHOOK_SECRET, MODEL_KEY, "shop-key", "boss-key");
    }

    @Test
    void aMemoIsTheChargesDescriptionAndTheRefundsMetadata() {
        Response paid = withNewKey().post("/payments", "{\"amount\": 50, \"memo\": \"Café & co=1\"}");
        withNewKey().post("/payments/" + paid.at("id") + "/refunds", "{\"memo\": \"Broken\"}");

        assertThat(charged()).containsExactly(5000L);
        assertThat(stripe.intents().get(stripe.intents().size() - 1).origin().params())
                .containsEntry("description", "Café & co=1");
        assertThat(stripe.refunds().get(stripe.refunds().size() - 1).metadata()).containsEntry("memo", "Broken");
    }
}
