package dev.paymentagent.provider.stripe;

import static org.assertj.core.api.Assertions.assertThat;

import com.stripe.exception.StripeException;
import dev.paymentagent.payment.Customer;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.ProviderOptions;
import dev.paymentagent.remote.Deadline;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Stripe's own stripe-mock refuses a request whose route, names or types are not in Stripe's API description. */
@EnabledIfSystemProperty(named = "stripe-mock.url", matches = ".+")
class StripeMockTest {

    private final StripeSettings settings =
            new StripeSettings("sk_test_123", System.getProperty("stripe-mock.url"), null, 0, "order_id");
    private final StripeApi api = new StripeApi(settings);
    private final Deadline deadline = Deadline.after(Duration.ofSeconds(30));

    @Test
    void itAcceptsEachReadOfCustomersAndCharges() throws StripeException {
        assertThat(api.customer("cus_1", deadline).getId()).isEqualTo("cus_1");
        assertThat(Stream.of(
                        api.customersWith("Jane@example.com", deadline),
                        api.searchCustomers("Jane@example.com", deadline),
                        api.newestCharges("cus_1", deadline).getData(),
                        api.searchCharges("order_id", "48\"21", deadline).getData(),
                        api.sessionsOf("jane@example.com", deadline).getData(),
                        api.refundsOf("ch_1", deadline),
                        api.disputesOf("ch_1", deadline)))
                .allMatch(found -> found.size() == 1);
        assertThat(api.sessionOf("pi_1", deadline)).isEmpty();
    }

    @Test
    void itsObjectsCanBeRead() {
        StripeProvider provider = new StripeProvider(settings);

        assertThat(provider.findCustomer("cus_1", deadline.left()))
                .map(Customer::id)
                .contains("cus_1");
        assertThat(provider.describeCharge("ch_1", deadline.left()))
                .map(charge -> charge.entry().providerId())
                .contains("ch_1");
        assertThat(provider.describeCharge("pi_1", deadline.left()))
                .map(charge -> charge.entry().providerId())
                .contains("pi_1");
    }

    @ParameterizedTest
    @EnumSource(ProviderOptions.RefundReason.class)
    void itAcceptsARefundOfAChargeWithEachReason(ProviderOptions.RefundReason reason) throws StripeException {
        assertThat(api.refund(movement(PaymentKind.REFUND, new ProviderOptions(Map.of(), reason, false)), deadline)
                        .getCharge())
                .isEqualTo("ch_1");
    }

    @Test
    void itAcceptsACallersMetadata() throws StripeException {
        Movement charge = movement(PaymentKind.CHARGE, new ProviderOptions(Map.of("order_id", "4821"), null, false));

        assertThat(api.create(charge, "card", deadline).getAmount()).isEqualTo(500);
    }

    private static Movement movement(PaymentKind kind, ProviderOptions options) {
        return new Movement(
                "pay_1",
                kind,
                Money.of("5", "USD"),
                new Payer("cus_1", "pm_1"),
                null,
                null,
                "ch_1",
                Map.of(),
                null,
                null,
                null,
                0,
                options);
    }
}
