package dev.paymentagent.webhook;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.payment.SettingException;
import java.net.URL;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WebhookEndpointTest {

    private static final String URL = "http://127.0.0.1:9/hooks";

    @ParameterizedTest
    @ValueSource(strings = {"whsec_c2hvcnQ=", "a passphrase is not base64", "${EVENTS_SECRET}"})
    void aWeakOrUnreadableSecretIsRefusedWithoutBeingShown(String secret) {
        assertThatThrownBy(() -> new WebhookEndpoint(URL, List.of(secret)))
                .isInstanceOf(SettingException.class)
                .hasMessageStartingWith("payments.events.secret must be")
                .hasMessageNotContaining(secret);
    }

    @Test
    void eventsAreNeverSentUnsigned() {
        assertThatThrownBy(() -> new WebhookEndpoint(URL, List.of())).hasMessageStartingWith("payments.events.secret");
    }

    @Test
    void aWrongAddressIsNamed() {
        assertThatThrownBy(() -> new WebhookEndpoint("hooks", List.of("A".repeat(32))))
                .hasMessageStartingWith("payments.events.url");
    }
}
