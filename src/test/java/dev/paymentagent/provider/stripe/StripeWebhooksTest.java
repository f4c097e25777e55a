package dev.paymentagent.provider.stripe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.provider.stripe.FakeStripe.SignedEvent;
import dev.paymentagent.testing.FakeClock;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.junit.jupiter.params.provider.ValueSource;

class StripeWebhooksTest extends OnFakeStripe {

    private static final String EVENT =
            "{\"data\":{\"object\":{\"name\":\"Zoë\",\"metadata\":{\"payment_agent_id\":\"pay_1\"}}}}";

    private final FakeClock ourClock = new FakeClock();
    private final StripeWebhooks webhooks = new StripeWebhooks(stripe.settings(), ourClock);

    @Test
    void findsOurIdInEventsAboutChargesAndRefunds() {
        Movement charge = paid(charge());
        String refundId = provider.refund(refund(charge), TIME).providerId();

        assertThat(read(stripe.event("payment_intent.succeeded", charge.providerId())))
                .contains("pay_1");
        assertThat(read(stripe.event("refund.updated", refundId))).contains("pay_2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{\"metadata\":null}", "{\"metadata\":{\"payment_agent_id\":7}}"})
    void anEventAboutSomethingElseNamesNoPayment(String object) {
        assertThat(read(stripe.sign("{\"data\":{\"object\":" + object + "}}"))).isEmpty();
    }

    @Test
    void oneGoodSignatureIsEnoughWhileTheSecretRotates() {
        String header = stripe.sign(EVENT).signature().replace(",v1=", ",v1=" + "0".repeat(64) + ",v1=") + ",v0=00";

        assertThat(read(new SignedEvent(EVENT, header))).contains("pay_1");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, -1})
    void theToleranceIsFiveMinutesEitherWay(int direction) {
        SignedEvent event = stripe.sign(EVENT);

        ourClock.advance(Duration.ofSeconds(300L * direction));
        assertThat(read(event)).contains("pay_1");

        ourClock.advance(Duration.ofSeconds(direction));
        assertRefused(event, "five minutes");
    }

    @Test
    void aChangedBodyIsRefusedBeforeItIsParsed() {
        String signature = stripe.sign(EVENT).signature();

        assertRefused(new SignedEvent(EVENT.replace("pay_1", "pay_2"), signature), "does not match");
        assertRefused(new SignedEvent("not JSON", signature), "does not match");
    }

    @ParameterizedTest
    @NullAndEmptySource
    @ValueSource(
            strings = {"t", "t=soon,v1=00", "t=99999999999999999999,v1=00", "t=NOW", "t=NOW,v1", "t=NOW,t=1,v1=00"})
    void aMalformedHeaderIsRefused(String header) {
        String now = String.valueOf(clock.instant().getEpochSecond());

        assertRefused(new SignedEvent(EVENT, header == null ? null : header.replace("NOW", now)), "Stripe-Signature");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{", "[]", "null", "{\"data\":{\"object\":1}}"})
    void aSignedBodyThatIsNoEventIsRefused(String body) {
        assertRefused(stripe.sign(body), "the body is not");
    }

    @Test
    void withNoSecretEveryEventIsRefused() {
        StripeWebhooks unset =
                new StripeWebhooks(new StripeSettings(FakeStripe.API_KEY, stripe.url(), " ", 0, "order_id"), clock);

        assertThatThrownBy(() -> unset.subjectOf(
                        EVENT.getBytes(UTF_8), stripe.sign(EVENT).signature()))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("payments.stripe.webhook-secret");
    }

    private Optional<String> read(SignedEvent event) {
        return Optional.ofNullable(webhooks.subjectOf(event.body().getBytes(UTF_8), event.signature())
                .paymentId());
    }

    private void assertRefused(SignedEvent event, String reason) {
        assertThatThrownBy(() -> read(event))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(reason);
    }
}
