package dev.paymentagent.provider.stripe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cards and bank debits. */
class StripeMethodsTest extends OnFakeStripe {

    @ParameterizedTest
    @CsvSource({"pm_ach_1, us_bank_account, USD", "pm_sepa_1, sepa_debit, EUR"})
    void aTypeThatIsGivenCostsNoRequest(String method, String type, String currency) {
        Movement charge = prepared(by("pay_1", new Payer("cus_1", method, type, null), currency));

        assertThat(provider.confirm(charge, TIME).kind()).isEqualTo(Kind.PROCESSING);
        assertThat(stripe.requests())
                .extracting(FakeRequest::endpoint)
                .containsExactly(Endpoint.CREATE, Endpoint.CONFIRM);
        assertThat(stripe.requests().get(0).params()).containsEntry("payment_method_types[0]", type);
    }

    @Test
    void aTypeThatIsNotGivenIsReadOnceAndOnlyIfItIsNoCard() {
        Payer payer = new Payer("cus_1", "pm_ach_1");

        prepared(by("pay_1", payer, "USD"));
        prepared(by("pay_2", payer, "USD"));

        assertThat(stripe.requests())
                .extracting(FakeRequest::endpoint)
                .containsExactly(Endpoint.CREATE, Endpoint.GET_METHOD, Endpoint.CREATE, Endpoint.CREATE);
        assertThat(stripe.intents()).extracting(FakeObject::paymentId).containsExactly("pay_1", "pay_2");
    }

    @Test
    void aKeyThatMayNotReadTheTypeGetsTheFirstRefusal() {
        stripe.always(Fault.answer(FakeReply.invalid(403, null)), Endpoint.GET_METHOD);

        ProviderAnswer answer = provider.prepare(by("pay_1", new Payer("cus_1", "pm_ach_1"), "USD"), TIME);

        assertThat(answer.kind()).isEqualTo(Kind.REJECTED);
        assertThat(answer.error().param()).isEqualTo("payment_method");
    }

    @Test
    void aMandateGoesWithTheConfirm() {
        String method = FakeStripe.SEPA_METHOD_NEEDING_MANDATE;
        Movement without = prepared(by("pay_1", new Payer("cus_1", method), "EUR"));
        Movement with = prepared(by("pay_2", new Payer("cus_1", method, null, "mandate_1"), "EUR"));

        assertThat(provider.confirm(without, TIME).kind()).isEqualTo(Kind.REJECTED);
        assertThat(provider.confirm(with, TIME).kind()).isEqualTo(Kind.PROCESSING);
        assertThat(stripe.requests(Endpoint.CONFIRM).get(1).params())
                .isEqualTo(Map.of("payment_method", method, "off_session", "true", "mandate", "mandate_1"));
    }

    private static Movement by(String id, Payer payer, String currency) {
        return new Movement(id, PaymentKind.CHARGE, Money.of("50", currency), payer, null, null, null, Map.of());
    }
}
