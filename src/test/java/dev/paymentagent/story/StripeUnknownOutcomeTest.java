package dev.paymentagent.story;

import static dev.paymentagent.provider.stripe.Endpoint.CANCEL;
import static dev.paymentagent.provider.stripe.Endpoint.CONFIRM;
import static dev.paymentagent.provider.stripe.Endpoint.CREATE;
import static dev.paymentagent.provider.stripe.Endpoint.GET_INTENT;
import static dev.paymentagent.provider.stripe.Endpoint.GET_REFUND;
import static dev.paymentagent.provider.stripe.Endpoint.REFUND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.json.Json;
import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.provider.stripe.FakeObject;
import dev.paymentagent.provider.stripe.FakeReply;
import dev.paymentagent.provider.stripe.FakeRequest;
import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.provider.stripe.Fault;
import dev.paymentagent.provider.stripe.Hold;
import dev.paymentagent.reconciliation.Reconciler;
import dev.paymentagent.reconciliation.ReconciliationGauges;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Payments whose outcome is unknown, and how each one is settled. */
class StripeUnknownOutcomeTest extends AbstractStripeTest {

    private static final Duration FIRST_DELAY = Duration.ofSeconds(5);

    @Test
    void aChargeFollowedBySilenceIsNeverCalledUnpaid() {
        stripe.next(CONFIRM, Fault.commitThenStopListening());
        Response first = shop.key("k").pay("50");
        passHours(2);

        assertThat(first.summary()).isEqualTo("202 pending unknown");
        assertThat(shop.key("k").pay("50").summary()).isEqualTo("202 pending unknown");
        stripe.heal();
        passHours(1);
        assertThat(now(first).at("status")).isEqualTo("succeeded");
        assertThat(charged()).containsExactly(5000L);
    }

    @Test
    void anEmpty502AfterAChargeIsOneFailureOfTheCircuitAndThenASuccess() {
        stripe.next(CONFIRM, Fault.commitThenEmpty502());
        Response first = withNewKey().pay("50");

        assertThat(first.summary()).isEqualTo("202 pending unknown");
        assertThat(circuit().path("failure_count").asInt()).isEqualTo(1);
        service.pass(FIRST_DELAY);
        assertThat(now(first).at("status")).isEqualTo("succeeded");
        assertThat(charged()).containsExactly(5000L);
    }

    @Test
    void aChargeHiddenByAStored500IsFoundByItsId() {
        stripe.next(CONFIRM, Fault.stored500(true));
        Response first = withNewKey().pay("50");
        service.pass(FIRST_DELAY);

        assertThat(changesOf(first)).containsExactly("succeeded");
        assertThat(sent()).extracting(FakeRequest::endpoint).containsExactly(CREATE, CONFIRM, GET_INTENT);
        assertThat(charged()).containsExactly(5000L);
    }

    @Test
    void aKeyThatWasToldPendingStaysTakenWhenTheSlowAttemptThenFails() {
        stripe.next(CONFIRM, call -> {
            clock.advance(Duration.ofSeconds(9));
            assertThat(shop.key("k").pay("50").summary()).isEqualTo("202 pending unknown");
            return Fault.unauthorized().apply(call);
        });

        assertThat(shop.key("k").pay("50").summary()).isEqualTo("409 not_paid no");
        assertThat(shop.key("k").pay("50").summary()).isEqualTo("409 not_paid no");
        assertThat(charged()).isEmpty();
    }

    @Test
    void aRefundWhoseReplyWasLostIsFoundADayLaterAndNotSentAgain() {
        Response charge = withNewKey().pay("100");
        stripe.next(REFUND, Fault.commitThenDrop());
        Response first = refund(withNewKey(), charge, "40");

        assertThat(refund(withNewKey(), charge, "70").summary()).isEqualTo("403 policy_denied no");
        service.pass(Duration.ofHours(25));

        assertThat(now(first).at("status")).isEqualTo("succeeded");
        assertThat(sent(REFUND)).hasSize(1);
        assertThat(refunded()).containsExactly(4000L);
    }

    @Test
    void aRefundThatNeverArrivedIsSentAgainOnlyWhileStripeRemembersKeys() {
        Response charge = withNewKey().pay("100");
        stripe.next(REFUND, Fault.dropRequest());
        Response soon = refund(withNewKey(), charge, "10");
        service.pass(FIRST_DELAY);
        stripe.next(REFUND, Fault.dropRequest());
        Response late = refund(withNewKey(), charge, "20");
        clock.advance(Duration.ofHours(23));
        passHours(12);

        assertThat(now(soon).at("status")).isEqualTo("succeeded");
        assertThat(now(late).at("flagged")).isEqualTo("true");
        assertThat(resolve(late, "failed").summary()).isEqualTo("200 failed no");
        assertThat(now(charge).at("refunded")).isEqualTo("10.00");
        assertThat(refunded()).containsExactly(1000L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void webhooksInAnyOrderAndNumberSettleAPaymentOnce(boolean staleFirst) {
        stripe.next(CONFIRM, Fault.processing());
        Response first = withNewKey().pay("300");
        String intent = intents().get(0).id();
        FakeStripe.SignedEvent stale = stripe.event("payment_intent.payment_failed", intent);
        stripe.succeed(intent);
        FakeStripe.SignedEvent paid = stripe.event("payment_intent.succeeded", intent);

        for (var event : staleFirst ? List.of(stale, paid, stale, paid) : List.of(paid, stale, paid, stale)) {
            assertThat(deliver(event).status()).isEqualTo(200);
            service.pass(Duration.ZERO);
        }

        assertThat(changesOf(first)).containsExactly("succeeded");
        assertThat(withNewKey().pay("200").summary()).isEqualTo("201 succeeded yes");
        assertThat(withNewKey().pay("1").summary()).isEqualTo("403 policy_denied no");
        assertThat(charged()).containsExactly(30_000L, 20_000L);
    }

    @Test
    void aWebhookThatOvertakesTheConfirmsReplyChangesNothing() {
        Hold reply = Hold.afterCommit();
        CompletableFuture<Response> first =
                heldAt(CONFIRM, reply, () -> withNewKey().pay("50"));
        deliver(stripe.event("payment_intent.payment_failed", intents().get(0).id()));
        service.pass(Duration.ZERO);
        reply.release();

        assertThat(first.join().summary()).isEqualTo("201 succeeded yes");
        service.pass(FIRST_DELAY);
        assertThat(changesOf(first.join())).containsExactly("succeeded");
        assertThat(sent(GET_INTENT, CANCEL)).isEmpty();
    }

    @Test
    void anEventWithAWrongSignaturePromptsNothing() {
        stripe.next(CONFIRM, Fault.processing());
        withNewKey().pay("50");
        FakeStripe.SignedEvent event =
                stripe.event("payment_intent.succeeded", intents().get(0).id());

        assertThat(deliver(new FakeStripe.SignedEvent(event.body() + " ", event.signature()))
                        .status())
                .isEqualTo(400);
        service.pass(Duration.ZERO);
        assertThat(sent(GET_INTENT)).isEmpty();
    }

    @Test
    void aRefundThatFailsAfterSucceedingIsCorrectedFlaggedAndCanBeMadeAgain() {
        Response charge = withNewKey().pay("100");
        Response first = refund(withNewKey(), charge, "100");

        failTheRefund();
        service.pass(Duration.ZERO);

        assertThat(now(first).summary()).isEqualTo("200 declined no");
        assertThat(now(first).at("flagged")).isEqualTo("true");
        assertThat(refund(withNewKey(), charge, "100").summary()).isEqualTo("201 succeeded yes");
        assertThat(refunded()).containsExactly(10_000L);
    }

    @Test
    void aFlagOnASettledPaymentIsClearedByItsOwnStatusAndNoOther() {
        Response charge = withNewKey().pay("100");
        Response first = refund(withNewKey(), charge, "100");
        failTheRefund();
        service.pass(Duration.ZERO);
        int sentBefore = sent().size();
        assertThat(flaggedGauge()).isEqualTo(1);

        assertThat(resolve(first, "succeeded").summary()).isEqualTo("409 wrong_state no");
        assertThat(now(first).at("flagged")).isEqualTo("true");
        Response cleared = resolve(first, "declined");

        assertThat(cleared.summary()).isEqualTo("200 declined no");
        assertThat(cleared.at("review/by")).isEqualTo("boss");
        assertThat(cleared.at("decline_code")).isEqualTo("expired_or_canceled_card");
        assertThat(flaggedGauge()).isZero();
        assertThat(resolve(first, "declined").summary()).isEqualTo("409 wrong_state no");
        assertThat(changesOf(first)).containsExactly("succeeded", "declined");
        assertThat(now(charge).at("refunded")).isEqualTo("0.00");
        assertThat(sent()).hasSize(sentBefore);
    }

    @Test
    void clearingAFlagDoesNotStopALaterCorrection() {
        Response first = refund(withNewKey(), withNewKey().pay("100"), "100");
        stripe.always(Fault.conflict(), Endpoint.GET_REFUND);
        failTheRefund();
        passHours(13);
        assertThat(resolve(first, "succeeded").at("flagged")).isEqualTo("false");

        stripe.heal();
        deliver(stripe.event("refund.failed", refunds().get(0).id()));
        service.pass(Duration.ZERO);

        assertThat(now(first).summary()).isEqualTo("200 declined no");
        assertThat(now(first).at("flagged")).isEqualTo("true");
        assertThat(refunded()).isEmpty();
    }

    @Test
    void wordOfAFailedRefundIsNotLostBehindLookUpsThatSayNothing() {
        Response first = refund(withNewKey(), withNewKey().pay("100"), "100");
        stripe.next(Endpoint.GET_REFUND, Fault.invalidRequest(), Fault.conflict());

        failTheRefund();
        for (int lookUp = 1; lookUp <= 3; lookUp++) {
            service.pass(Duration.ofMinutes(1));
        }

        assertThat(now(first).summary()).isEqualTo("200 declined no");
        assertThat(refunded()).isEmpty();
    }

    @Test
    void wordOfAFailedRefundThatCannotBeCheckedIsFlagged() {
        Response first = refund(withNewKey(), withNewKey().pay("100"), "100");
        stripe.always(Fault.conflict(), Endpoint.GET_REFUND);

        failTheRefund();
        passHours(13);

        assertThat(now(first).at("flagged")).isEqualTo("true");
        assertThat(sent(Endpoint.GET_REFUND))
                .as("twelve checks, and one that the list of refunds prompted")
                .hasSize(13);
    }

    @ParameterizedTest
    @EnumSource(names = {"REFUND", "GET_REFUND"})
    void wordOfAFailedRefundIsNotLostBehindAnOlderAnswer(Endpoint underWay) {
        Response charge = withNewKey().pay("100");
        stripe.next(underWay, call -> {
            FakeReply succeeded = call.commit();
            failTheRefund();
            return succeeded;
        });
        Response first = refund(withNewKey(), charge, "100");
        if (underWay == GET_REFUND) {
            deliver(stripe.event("refund.created", refunds().get(0).id()));
        }
        passHours(2);

        assertThat(changesOf(first)).containsExactly("succeeded", "declined");
        assertThat(now(charge).at("refunded")).isEqualTo("0.00");
        assertThat(refunded()).isEmpty();
    }

    @Test
    void lookUpsWaitForTheCircuitWithoutUsingTriesThenRunOutAndFlagThePayment() {
        stripe.next(CONFIRM, Fault.commitThenEmpty502());
        stripe.always(Fault.conflict(), GET_INTENT);
        Response first = withNewKey().pay("50");
        openTheCircuit();
        for (int second = 1; second < 60; second++) {
            service.pass(Duration.ofSeconds(1));
        }
        assertThat(sent(GET_INTENT)).isEmpty();

        passHours(11);
        assertThat(now(first).at("flagged")).isEqualTo("false");
        passHours(9);

        assertThat(sent(GET_INTENT)).hasSize(12);
        assertThat(boss.get("/payments?flagged=true").at("data/0/id")).isEqualTo(first.at("id"));
        assertThat(now(first).summary()).isEqualTo("200 pending unknown");
        assertThat(circuitState()).isEqualTo("HALF_OPEN");
    }

    @Test
    void anOperatorCanWriteAChargeOffOnlyOnceStripeHasCancelledIt() {
        stripe.next(CONFIRM, Fault.processing());
        Response first = payInvoice(withNewKey(), "300");
        assertThat(resolve(first, "failed").summary()).isEqualTo("409 wrong_state unknown");
        passThreeWeeks();

        assertThat(resolve(first, "failed").summary()).isEqualTo("409 wrong_state unknown");
        stripe.fail(intents().get(0).id(), "insufficient_funds");
        stripe.next(CANCEL, Fault.unavailable());
        assertThat(resolve(first, "failed").summary()).isEqualTo("502 provider_unavailable unknown");
        Response resolved = resolve(first, "failed");

        assertThat(resolved.summary()).isEqualTo("200 failed no");
        assertThat(resolved.at("review/by")).isEqualTo("boss");
        assertThat(payInvoice(withNewKey(), "300").summary()).isEqualTo("201 succeeded yes");
        assertThat(intents()).extracting(FakeObject::status).containsExactly("canceled", "succeeded");
    }

    @ParameterizedTest
    @CsvSource({"failed,409 wrong_state yes", "succeeded,200 succeeded yes"})
    void aFlaggedChargeThatWasPaidEndsPaidWhateverTheOperatorSays(String status, String reply) {
        stripe.next(CONFIRM, Fault.processing());
        Response first = withNewKey().pay("50");
        passThreeWeeks();
        stripe.succeed(intents().get(0).id());

        assertThat(resolve(first, status).summary()).isEqualTo(reply);
        assertThat(changesOf(first)).containsExactly("succeeded");
    }

    @Test
    void aFlaggedChargeThatStripeShowsUnpaidCannotBeResolvedAsPaid() {
        stripe.next(CONFIRM, Fault.processing());
        Response first = withNewKey().pay("50");
        passThreeWeeks();
        stripe.fail(intents().get(0).id(), "insufficient_funds");

        assertThat(resolve(first, "succeeded").summary()).isEqualTo("409 wrong_state unknown");
        stripe.always(Fault.unauthorized());
        assertThat(resolve(first, "succeeded").summary()).isEqualTo("200 succeeded yes");
    }

    private double flaggedGauge() {
        service.bean(ReconciliationGauges.class).runOnce();
        return service.bean(MeterRegistry.class).get("payments.flagged").gauge().value();
    }

    private void failTheRefund() {
        String refund = refunds().get(0).id();
        stripe.fail(refund, "expired_or_canceled_card");
        deliver(stripe.event("refund.failed", refund));
    }

    private Response resolve(Response payment, String status) {
        return boss.post(
                "/payments/" + idOf(payment) + "/resolve", Json.write(Map.of("status", status, "reason", "Checked.")));
    }

    @Test
    void aLookUpThatHangsHoldsUpOnlyItsOwnPayment() {
        stripe.always(Fault.commitThenDrop(), Endpoint.CONFIRM);
        IntStream.rangeClosed(1, 3).forEach(amount -> withNewKey().pay("" + amount));
        clock.advance(Duration.ofMinutes(2));
        service.bean(CircuitRegistry.class).runOnce();
        CountDownLatch asked = new CountDownLatch(1);
        CountDownLatch thawed = new CountDownLatch(1);
        stripe.next(Endpoint.GET_INTENT, call -> {
            asked.countDown();
            Race.await(thawed);
            return Fault.none().apply(call);
        });
        CompletableFuture<Void> hanging =
                CompletableFuture.runAsync(service.bean(Reconciler.class)::runOnce, work -> new Thread(work).start());
        Race.await(asked);

        service.bean(Reconciler.class).runOnce();

        assertThat(shop.get("/payments").json().findValuesAsString("status"))
                .containsExactlyInAnyOrder("pending", "succeeded", "succeeded");
        thawed.countDown();
        hanging.join();
        assertThat(charged()).containsExactly(100L, 200L, 300L);
    }
}
