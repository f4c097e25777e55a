package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.provider.stripe.FakeRequest;
import dev.paymentagent.provider.stripe.Fault;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.test.context.TestPropertySource;

/** A rate limit slows payments down. It is not an outage. */
@TestPropertySource(properties = "payments.provider-timeout=50s")
@Tag("load")
class StripeRateLimitIT extends AbstractStripeTest {

    @Test
    void aRefusedRequestIsSentAgainUnderTheSameKey() {
        for (Endpoint endpoint : List.of(Endpoint.CREATE, Endpoint.CONFIRM, Endpoint.REFUND)) {
            stripe.next(endpoint, Fault.rateLimited(), Fault.lockTimeout());
        }

        Response charge = withNewKey().pay("50");
        Response refund = refund(withNewKey(), charge, "20");

        assertThat(charged()).containsExactly(5000L);
        assertThat(refunded()).containsExactly(2000L);
        assertThat(sent(Endpoint.CREATE, Endpoint.CONFIRM, Endpoint.REFUND))
                .hasSize(9)
                .extracting(FakeRequest::idempotencyKey)
                .containsOnly(idOf(charge) + ":create", idOf(charge) + ":confirm", idOf(refund) + ":refund");
    }

    @Test
    void aBurstIsAllPaidWithTheCircuitClosed() {
        stripe.always(Fault.limitPerSecond(25));

        List<Response> replies = Race.of(60, index -> withNewKey().pay("1"));

        assertThat(replies).extracting(Response::summary).containsOnly("201 succeeded yes");
        assertThat(charged()).hasSize(60);
        assertThat(circuitState()).isEqualTo("CLOSED");
    }
}
