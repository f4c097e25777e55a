package dev.paymentagent.provider.stripe;

import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.PaymentProviderContract;
import dev.paymentagent.testing.FakeClock;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;

class StripeContractTest extends PaymentProviderContract {

    private final FakeClock clock = new FakeClock();

    @AutoClose
    private final FakeStripe stripe = new FakeStripe(clock);

    private final StripeProvider provider = new StripeProvider(stripe.settings());

    @Override
    protected PaymentProvider provider() {
        return provider;
    }

    @Override
    protected Instant now() {
        return clock.instant();
    }

    @Override
    protected Payer payer() {
        return new Payer("cus_1", "pm_1");
    }

    @Override
    protected Payer decliningPayer() {
        return new Payer("cus_1", FakeStripe.DECLINED_METHOD);
    }

    @Override
    protected String destination() {
        return "acct_dana";
    }
}
