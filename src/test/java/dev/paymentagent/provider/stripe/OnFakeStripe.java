package dev.paymentagent.provider.stripe;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.testing.FakeClock;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;

/** A provider wired to its own fake, with helpers that make movements. */
abstract class OnFakeStripe {

    static final Duration TIME = Duration.ofSeconds(30);

    final FakeClock clock = new FakeClock();

    @AutoClose
    final FakeStripe stripe = new FakeStripe(clock);

    final StripeProvider provider = new StripeProvider(stripe.settings());

    static Movement charge(String id, Money money, String destination) {
        return new Movement(
                id,
                PaymentKind.CHARGE,
                money,
                new Payer("cus_1", "pm_1"),
                destination,
                null,
                null,
                Map.of("key", "9f2c"));
    }

    static Movement charge() {
        return charge("pay_1", Money.of("50", "USD"), null);
    }

    static Movement refund(String id, Movement charge, Money money) {
        return new Movement(
                id,
                PaymentKind.REFUND,
                money,
                charge.payer(),
                charge.destination(),
                null,
                charge.providerId(),
                Map.of());
    }

    static Movement refund(Movement charge) {
        return refund("pay_2", charge, Money.of("20", "USD"));
    }

    Movement prepared(Movement charge) {
        return charge.withProviderId(
                requireNonNull(provider.prepare(charge, TIME).providerId()));
    }

    Movement paid(Movement charge) {
        Movement prepared = prepared(charge);
        assertThat(provider.confirm(prepared, TIME).kind()).isEqualTo(ProviderAnswer.Kind.PAID);
        return prepared;
    }
}
