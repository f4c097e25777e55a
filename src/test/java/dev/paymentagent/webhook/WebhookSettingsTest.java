package dev.paymentagent.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.payment.SettingException;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class WebhookSettingsTest {
    private static final String URL = "payments.events.url=http://127.0.0.1:9/hooks";
    private static final String SECRET = "A".repeat(32);

    @EnableConfigurationProperties(WebhookSettings.class)
    static class Binding {}

    private final ApplicationContextRunner runner = new ApplicationContextRunner().withUserConfiguration(Binding.class);

    @Test
    void eventsAreOffUntilAUrlIsSet() {
        runner.run(context ->
                assertThat(context.getBean(WebhookSettings.class).enabled()).isFalse());
    }

    @Test
    void severalSecretsCanBeListedAndNoneIsShown() {
        runner.withPropertyValues(URL, "payments.events.secret=whsec_" + SECRET + "," + SECRET)
                .run(context -> {
                    WebhookSettings settings = context.getBean(WebhookSettings.class);
                    assertThat(settings.signingKeys()).hasSize(2);
                    assertThat(settings.toString()).doesNotContain(SECRET);
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"whsec_c2hvcnQ=", "a passphrase is not base64", "${EVENTS_SECRET}"})
    void aWeakOrUnreadableSecretIsRefusedWithoutBeingShown(String secret) {
        runner.withPropertyValues(URL, "payments.events.secret=" + secret).run(context -> {
            assertThat(context)
                    .getFailure()
                    .rootCause()
                    .isInstanceOf(SettingException.class)
                    .hasMessageStartingWith("payments.events.secret must be");
            assertThat(Throwables.getStackTrace(context.getStartupFailure())).doesNotContain(secret);
        });
    }

    @Test
    void eventsAreNeverSentUnsigned() {
        runner.withPropertyValues(URL)
                .run(context ->
                        assertThat(context).getFailure().rootCause().hasMessageStartingWith("payments.events.secret"));
    }

    @Test
    void aWrongAddressIsNamed() {
        runner.withPropertyValues("payments.events.url=hooks", "payments.events.secret=" + SECRET)
                .run(context ->
                        assertThat(context).getFailure().rootCause().hasMessageStartingWith("payments.events.url"));
    }
}
