package dev.paymentagent.provider.stripe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.payment.ProviderEntry;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What goes on the wire. A round trip would hide an error made in both directions. */
class StripeRequestsTest extends OnFakeStripe {

    @Test
    void aChargeIsCreatedThenConfirmedOffSessionUnderItsOwnKeys() {
        paid(charge("pay_1", Money.of("25", "USD"), "acct_dana"));

        assertThat(stripe.requests())
                .extracting(FakeRequest::idempotencyKey)
                .containsExactly("pay_1:create", "pay_1:confirm");
        assertThat(stripe.requests().get(0).params())
                .isEqualTo(Map.of(
                        "amount", "2500",
                        "currency", "usd",
                        "customer", "cus_1",
                        "payment_method", "pm_1",
                        "payment_method_types[0]", "card",
                        "transfer_data[destination]", "acct_dana",
                        "metadata[payment_agent_id]", "pay_1",
                        "metadata[key]", "9f2c"));
        assertThat(stripe.requests().get(1).params())
                .isEqualTo(Map.of("payment_method", "pm_1", "off_session", "true"));
    }

    @Test
    void refundingAPayeeReversesTheTransfer() {
        Movement charge = paid(charge("pay_1", Money.of("25", "USD"), "acct_dana"));

        provider.refund(refund(charge), TIME);

        FakeRequest sent = stripe.requests(Endpoint.REFUND).get(0);
        assertThat(sent.idempotencyKey()).isEqualTo("pay_2:refund");
        assertThat(sent.params())
                .isEqualTo(Map.of(
                        "payment_intent", charge.providerId(),
                        "amount", "2000",
                        "reverse_transfer", "true",
                        "metadata[payment_agent_id]", "pay_2"));
    }

    @Test
    void noTelemetryIsSent() {
        stripe.always(call -> call.commit().withHeader("Request-Id", "req_1"));

        paid(charge());

        assertThat(stripe.requests(Endpoint.CONFIRM).get(0).headers())
                .containsKey("stripe-version")
                .doesNotContainKeys("x-stripe-client-telemetry", "x-stripe-client-user-agent");
    }

    @ParameterizedTest
    @CsvSource({
        "80, JPY, 80",
        "380000, UGX, 38000000",
        "500, ISK, 50000",
        "5000, MGA, 5000",
        "5.12, KWD, 5120",
        "175.50, HUF, 17550",
        "999999.99, USD, 99999999"
    })
    void amountsUseStripesExponents(String amount, String currency, long onWire) {
        Money money = Money.of(amount, currency);

        provider.refund(refund("pay_2", paid(charge("pay_1", money, null)), money), TIME);

        assertThat(stripe.charges()).extracting(FakeObject::amount).containsExactly(onWire);
        assertThat(stripe.refunds()).extracting(FakeObject::amount).containsExactly(onWire);
        assertThat(today()).extracting(ProviderEntry::money).containsExactly(money, money);
    }

    @ParameterizedTest
    @CsvSource({
        "1000000, USD, 100000000",
        "5000000, IDR, 500000000",
        "1000000, UGX, 100000000",
        "100000000, JPY, 100000000",
        "100000, KWD, 100000000"
    })
    void theLargestAmountIsLeftToStripe(String amount, String currency, String onTheWire) {
        Movement charge = charge("pay_1", Money.of(amount, currency), null);

        assertThat(provider.objectionTo(charge.money())).isEmpty();
        provider.prepare(charge, TIME);
        assertThat(stripe.requests().get(0).params()).containsEntry("amount", onTheWire);
    }

    /** From 2026-09-30.endive, Stripe refuses payment_method_types. So a new SDK must not change the version unnoticed. */
    @Test
    void everyRequestNamesThePinnedVersion() {
        provider.prepare(charge("pay_1", Money.of("5", "USD"), null), TIME);

        assertThat(stripe.requests().get(0).headers()).containsEntry("stripe-version", "2025-12-15.clover");
    }

    @ParameterizedTest
    @CsvSource({"5.124, KWD, at most 2 decimals", "5000.50, MGA, no decimals"})
    void anAmountThatStripeCannotTakeIsNeverSent(String amount, String currency, String objection) {
        Movement charge = charge("pay_1", Money.of(amount, currency), null);

        assertThat(provider.objectionTo(charge.money())).get().asString().contains(objection);
        assertThat(provider.prepare(charge, TIME).kind()).isEqualTo(Kind.REJECTED);
        assertThat(provider.refund(refund("pay_2", charge, charge.money()), TIME)
                        .kind())
                .isEqualTo(Kind.REJECTED);
        assertThat(stripe.requests()).isEmpty();
    }

    @Test
    void listsAreReadToTheLastPage() {
        Movement charge = paid(charge("pay_1", Money.of("500", "USD"), null));
        Money dollar = Money.of("1", "USD");
        for (int i = 0; i < 101; i++) {
            prepared(charge("other_" + i, dollar, null));
            provider.refund(refund("refund_" + i, charge, dollar), TIME);
        }

        assertThat(today()).extracting(ProviderEntry::paymentId).hasSize(203).doesNotHaveDuplicates();
        assertThat(provider.lookUp(refund("refund_0", charge, dollar), TIME).kind())
                .isEqualTo(Kind.PAID);

        stripe.next(Endpoint.LIST_INTENTS, Fault.none(), Fault.unauthorized());
        assertThatThrownBy(this::today)
                .hasMessageEndingWith("provider_key_refused")
                .hasNoCause();

        stripe.next(Endpoint.LIST_REFUNDS, Fault.none(), Fault.unavailable());
        assertThat(provider.lookUp(refund("refund_0", charge, dollar), TIME).kind())
                .isEqualTo(Kind.UNKNOWN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{\"data\":[]}", "{\"data\":[],\"has_more\":true}"})
    void aBrokenListIsNotAnEmptyOne(String body) {
        Movement refund = refund(paid(charge()));
        stripe.always(Fault.answer(FakeReply.raw(200, body)), Endpoint.LIST_REFUNDS);

        assertThat(provider.lookUp(refund, TIME).kind()).isEqualTo(Kind.UNKNOWN);
        assertThatThrownBy(this::today).hasMessageContaining("could not be read whole");
    }

    @Test
    void otherSoftwaresChargesAreListedWithoutTheirMetadata() {
        paid(charge());
        stripe.always(call -> FakeReply.raw(200, call.commit().body().replace(StripeApi.OUR_ID, "order_note")));

        assertThat(today())
                .singleElement()
                .extracting(ProviderEntry::paymentId, ProviderEntry::tags)
                .containsExactly(null, Map.of());
    }

    private List<ProviderEntry> today() {
        return provider.entries(clock.instant(), clock.instant().plusSeconds(1));
    }
}
