package dev.paymentagent.provider.stripe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.stripe.Stripe;
import com.stripe.StripeClient;
import com.stripe.exception.StripeException;
import com.stripe.param.CustomerCreateParams;
import com.stripe.param.PaymentMethodAttachParams;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.PaymentProviderContract;
import java.time.Instant;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** The contract against Stripe itself, in the test account that STRIPE_TEST_KEY belongs to. */
@EnabledIfEnvironmentVariable(named = "STRIPE_TEST_KEY", matches = ".+")
class StripeAccountTest extends PaymentProviderContract {

    private static StripeProvider provider;
    private static Payer payer;
    private static Payer decliningPayer;

    @BeforeAll
    static void saveTwoTestCards() throws StripeException {
        StripeSettings settings =
                new StripeSettings(System.getenv("STRIPE_TEST_KEY"), Stripe.LIVE_API_BASE, null, 0, "order_id");
        assertThat(settings.mode()).as("the mode of STRIPE_TEST_KEY").isEqualTo("test");
        provider = new StripeProvider(settings);
        StripeClient client = new StripeClient(settings.apiKey());
        String customer = client.v1()
                .customers()
                .create(CustomerCreateParams.builder()
                        .setDescription("payment-agent contract suite")
                        .build())
                .getId();
        var attach = PaymentMethodAttachParams.builder().setCustomer(customer).build();
        payer = new Payer(
                customer,
                client.v1().paymentMethods().attach("pm_card_visa", attach).getId());
        decliningPayer = new Payer(
                customer,
                client.v1()
                        .paymentMethods()
                        .attach("pm_card_chargeCustomerFail", attach)
                        .getId());
    }

    @Override
    protected PaymentProvider provider() {
        return provider;
    }

    @Override
    protected Instant now() {
        return Instant.now();
    }

    @Override
    protected Payer payer() {
        return payer;
    }

    @Override
    protected Payer decliningPayer() {
        return decliningPayer;
    }

    @Override
    protected String destination() {
        String account = System.getenv("STRIPE_TEST_DESTINATION");
        assumeTrue(account != null, "STRIPE_TEST_DESTINATION names no connected account");
        return account;
    }
}
