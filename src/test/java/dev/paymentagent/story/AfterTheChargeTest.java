package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.provider.stripe.FakeObject;
import dev.paymentagent.provider.stripe.FakeReply;
import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.provider.stripe.Fault;
import dev.paymentagent.reconciliation.ProviderSweep;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.Samples;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What happens at Stripe after a charge: refunds in its Dashboard, disputes, slow debits and older charges. */
class AfterTheChargeTest extends AbstractStripeTest {

    @Test
    void aDashboardRefundCannotBeMadeASecondTime() {
        Response charge = withNewKey().pay("100");
        stripe.refundInDashboard(charge.at("provider_id"), 10_000);

        assertThat(refund(withNewKey(), charge, "100").summary()).isEqualTo("403 policy_denied no");

        assertThat(sent(Endpoint.REFUND)).isEmpty();
        assertThat(now(charge).at("refunded")).isEqualTo("100.00");
        Response refunds = shop.get("/payments?refund_of=" + idOf(charge));
        assertThat(refunds.at("data/0/origin") + " " + refunds.at("data/0/amount"))
                .isEqualTo("outside 100.00");
    }

    @Test
    void aRefundOfAllThatIsLeftCountsADashboardRefund() {
        Response charge = withNewKey().pay("100");
        stripe.refundInDashboard(charge.at("provider_id"), 3000);

        assertThat(withNewKey()
                        .post("/payments/" + idOf(charge) + "/refunds", "")
                        .at("amount"))
                .isEqualTo("70.00");
        assertThat(refunded()).containsExactly(3000L, 7000L);
    }

    @Test
    void aHeldRefundIsCheckedWhenItIsApproved() {
        Response charge = boss.post("/payments/" + idOf(withNewKey().pay("450")) + "/approve", "");
        Response held = refund(withNewKey(), charge, "420");
        stripe.refundInDashboard(charge.at("provider_id"), 5000);

        Response refused = boss.post("/payments/" + idOf(held) + "/approve", "");

        assertThat(refused.summary() + " " + refused.at("decline_code"))
                .isEqualTo("402 declined no refunded_elsewhere");
        assertThat(sent(Endpoint.REFUND)).isEmpty();
        assertThat(now(charge).at("refunded")).isEqualTo("50.00");
    }

    @Test
    void noRefundIsSentWhileTheEarlierOnesCannotBeRead() {
        Response charge = withNewKey().pay("100");
        stripe.always(Fault.answer(FakeReply.raw(502, "")), Endpoint.LIST_REFUNDS);

        assertThat(refund(withNewKey(), charge, "10").summary()).isEqualTo("502 provider_unavailable no");
        assertThat(sent(Endpoint.REFUND)).isEmpty();
    }

    @Test
    void aWebhookBringsADashboardRefundInOnceAndItsFailureTakesItOut() {
        Response charge = withNewKey().pay("100");
        refund(withNewKey(), charge, "10");
        String outside = stripe.refundInDashboard(charge.at("provider_id"), 3000);
        for (int copy = 0; copy < 2; copy++) {
            deliver(stripe.event("refund.created", outside));
            service.pass(Duration.ofSeconds(1));
        }
        assertThat(now(charge).at("refunded")).isEqualTo("40.00");

        stripe.fail(outside, "expired_or_canceled_card");
        deliver(stripe.event("refund.failed", outside));
        passHours(2);

        assertThat(now(charge).at("refunded")).isEqualTo("10.00");
    }

    @Test
    void theSweepFindsARefundAndADisputeWithNoWebhook() {
        Response refunded = withNewKey().pay("100");
        Response disputed = withNewKey().pay("50");
        sweep();
        stripe.refundInDashboard(refunded.at("provider_id"), 3000);
        stripe.dispute(disputed.at("provider_id"));

        sweep();

        assertThat(now(refunded).at("refunded")).isEqualTo("30.00");
        assertThat(now(disputed).at("dispute/status")).isEqualTo("needs_response");
    }

    @Test
    void aLostDisputeFreesTheReferenceAndTheInvoiceNumber() {
        String order = Json.write(Map.of("amount", "100", "reference", "r", "invoice_number", "7"));
        Response charge = withNewKey().post("/payments", order);
        deliver(stripe.event("charge.dispute.created", stripe.dispute(charge.at("provider_id"), "needs_response")));
        service.pass(Duration.ofSeconds(1));
        assertThat(List.of("status", "dispute/amount", "dispute/reason", "flag_reason", "refundable"))
                .map(now(charge)::at)
                .containsExactly("succeeded", "100.00", "fraudulent", "disputed", "0.00");
        assertThat(withNewKey().post("/payments", order).status()).isEqualTo(409);

        stripe.dispute(charge.at("provider_id"), "lost");
        passHours(12);
        assertThat(now(charge).at("dispute/status")).isEqualTo("lost");
        assertThat(withNewKey().post("/payments", order).status()).isEqualTo(201);
    }

    @Test
    void anEventOnlyPromptsALookUp() {
        Response charge = withNewKey().pay("100");
        FakeStripe.SignedEvent stale =
                stripe.event("charge.dispute.created", stripe.dispute(charge.at("provider_id"), "needs_response"));
        stripe.dispute(charge.at("provider_id"), "won");

        deliver(stale);
        service.pass(Duration.ofSeconds(1));

        assertThat(now(charge).at("dispute/status") + " " + now(charge).at("refundable"))
                .isEqualTo("won 100.00");
    }

    @Test
    void anInquiryMovesNoMoney() {
        Response charge = withNewKey().pay("100");
        stripe.dispute(charge.at("provider_id"), "warning_needs_response");

        assertThat(List.of("dispute/status", "disputed", "flagged"))
                .map(check(charge)::at)
                .containsExactly("warning_needs_response", "0.00", "true");
        assertThat(refund(withNewKey(), charge, "100").status()).isEqualTo(201);
    }

    @Test
    void aSlowDebitIsNoIncidentAndEndsWithNoWebhook() {
        stripe.next(Endpoint.CONFIRM, Fault.processing());
        Response debit = withNewKey().pay("50");
        assertThat(debit.summary() + " " + debit.at("provider_status")).isEqualTo("202 pending unknown processing");

        passHours(14 * 24);
        assertThat(now(debit).at("flagged")).isEqualTo("false");
        assertThat(service.bean(PaymentRepository.class).unsettled().oldestPending())
                .isNull();
        stripe.succeed(debit.at("provider_id"));
        passHours(1);

        assertThat(now(debit).summary()).isEqualTo("200 succeeded yes");
        assertThat(now(debit).at("settled_at")).isEqualTo(clock.instant().toString());
        assertThat(now(debit).at("provider_status")).isNull();
    }

    @Test
    void aDebitThatTakesTooLongIsFlaggedAndAnOperatorCanHaveItChecked() {
        stripe.next(Endpoint.CONFIRM, Fault.processing());
        Response debit = withNewKey().pay("50");
        passThreeWeeks();
        assertThat(now(debit).at("flag_reason")).isEqualTo("too_slow");
        stripe.succeed(debit.at("provider_id"));

        assertThat(shop.post("/payments/" + idOf(debit) + "/check", "").status())
                .isEqualTo(403);
        assertThat(check(debit).summary() + " " + now(debit).at("flagged")).isEqualTo("200 succeeded yes false");
    }

    @Test
    void anOlderChargeIsAdoptedWithItsRefundsAndCanBeRefunded() {
        String intent = stripe.chargeElsewhere(90_000, Map.of());
        stripe.refundInDashboard(intent, 1000);

        Response adopted = adopt(intent.replace("pi_", "ch_"), "shop");
        assertThat(List.of("origin", "caller", "refundable"))
                .map(adopted::at)
                .containsExactly("adopted", "shop", "890.00");
        assertThat(adopt(intent, "shop").status()).isEqualTo(200);
        assertThat(adopt(intent, "platform").status()).isEqualTo(409);

        assertThat(withNewKey().pay("400").status())
                .as("it is not in the day's total")
                .isEqualTo(201);
        assertThat(refund(withNewKey(), adopted, "450").at("status")).isEqualTo("awaiting_approval");
        assertThat(refund(withNewKey(), adopted, "40").status()).isEqualTo(201);
        assertThat(refunded()).containsExactly(1000L, 4000L);
        assertThat(boss.get("/audit").at("data/0/action")).isEqualTo("adopted");
    }

    @Test
    void onlyAPaidChargeOfSomeoneElsesCanBeAdopted() {
        assertThat(adopt("pi_nothing", "shop").status()).isEqualTo(404);
        assertThat(adopt("../refunds", "shop").status()).isEqualTo(400);
        assertThat(adopt(stripe.chargeElsewhere(100, Map.of()), "boss").status())
                .isEqualTo(400);
        assertThat(adopt(withNewKey().pay("5").at("provider_id"), "shop").status())
                .isEqualTo(409);
        assertThat(adopt(stripe.chargeElsewhere(100, Map.of("metadata[payment_agent_id]", Samples.PAYMENT_ID)), "shop")
                        .at("detail"))
                .contains("reconcile --import");
    }

    @Test
    void aPayeesTermsReachStripeAndItsFeeGoesBackWithARefund() {
        String terms =
                "{'name': 'Zoë', 'account': 'acct_zoe', 'on_behalf_of': true, 'application_fee': {'percent': '2.9', 'fixed': {'usd': '0.30'}}}";
        boss.put("/payees/zoe", terms.replace('\'', '"'));
        boss.put("/payees/zoe", Json.write(Map.of("name", "Zoë Ltd", "account", "acct_zoe")));

        Response charge = withNewKey().post("/payments", Json.write(Map.of("amount", "99.99", "payee", "zoe")));
        refund(withNewKey(), charge, "10");

        assertThat(charge.at("application_fee")).isEqualTo("3.19");
        assertThat(sent(Endpoint.CREATE).get(0).params())
                .containsEntry("on_behalf_of", "acct_zoe")
                .containsEntry("application_fee_amount", "319");
        assertThat(sent(Endpoint.REFUND).get(0).params()).containsEntry("refund_application_fee", "true");
        assertThat(refunded()).containsExactly(1000L);
    }

    @Test
    void aFeeThatLeavesThePayeeNothingStopsThePayment() {
        boss.put(
                "/payees/zoe",
                Json.write(Map.of(
                        "name", "Zoë", "account", "acct_zoe", "application_fee", Map.of("fixed", Map.of("USD", "5")))));
        String order = Json.write(Map.of("amount", "5", "payee", "zoe"));
        assertThat(withNewKey().post("/payments", order).summary()).isEqualTo("403 policy_denied no");

        boss.put("/payees/zoe", Json.write(Map.of("name", "Zoë", "account", "acct_zoe", "application_fee", Map.of())));

        assertThat(withNewKey().post("/payments", order).status()).isEqualTo(201);
    }

    @Test
    void aWaitingPaymentOutlastsStoredErrorsAndALostConfirm() {
        stripe.next(Endpoint.CREATE, Fault.stored500(false));
        stripe.next(Endpoint.CONFIRM, Fault.stored500(false));
        Response payment = withNewKey().post("/payments", Json.write(Map.of("amount", "50", "wait_up_to", "PT1H")));
        assertThat(payment.summary()).isEqualTo("202 scheduled no");

        IntStream.range(0, 8).forEach(n -> service.pass(Duration.ofSeconds(10)));

        assertThat(now(payment).summary()).isEqualTo("200 succeeded yes");
        assertThat(intents()).extracting(FakeObject::status).containsExactly("canceled", "succeeded");
    }

    private Response check(Response payment) {
        return boss.post("/payments/" + idOf(payment) + "/check", "");
    }

    private Response adopt(String providerId, String caller) {
        return boss.post("/payments/adopt", Json.write(Map.of("provider_id", providerId, "caller", caller)));
    }

    private void sweep() {
        service.bean(ProviderSweep.class).runOnce();
        clock.advance(Duration.ofHours(1));
        service.bean(ProviderSweep.class).runOnce();
        service.pass(Duration.ZERO);
    }
}
