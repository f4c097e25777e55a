package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.testing.FakeClock;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StripeStartUpTest {

    private final FakeClock clock = new FakeClock();
    private final FakeStripe stripe = new FakeStripe(clock);

    @AfterEach
    void stop() {
        stripe.close();
    }

    @Test
    void stripeNeedsCallersAndRefusesASandboxsDatabase() throws IOException {
        try (TestService service = new TestService(clock)) {
            String key = "payments.stripe.api-key=" + FakeStripe.API_KEY;

            assertThatThrownBy(() -> service.restart("payments.provider=stripe", key))
                    .rootCause()
                    .hasMessageContaining("Set payments.callers.<name>.key-sha256");
            assertThatThrownBy(() -> service.restart(StripeFixture.settings(stripe)))
                    .rootCause()
                    .hasMessageContaining("belongs to sandbox (test), but payments.provider and its key give stripe");
        }
        assertThat(stripe.requests()).isEmpty();
    }
}
