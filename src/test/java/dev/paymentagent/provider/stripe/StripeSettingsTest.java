package dev.paymentagent.provider.stripe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.testing.FakeClock;
import java.time.Clock;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class StripeSettingsTest {

    private static final String LOOPBACK = "http://127.0.0.1:1";

    private final ApplicationContextRunner wiring = new ApplicationContextRunner()
            .withBean(Clock.class, FakeClock::new)
            .withUserConfiguration(StripeConfiguration.class)
            .withPropertyValues("payments.stripe.base-url=" + LOOPBACK);

    @ParameterizedTest
    @CsvSource({"sk_test_a1, test", "rk_test_live_, test", "rkcs_test_a1, test", "sk_live_a1, live", "rk_live_a1, live"
    })
    void theKeyGivesTheModeAndIsNeverShown(String key, String mode) {
        StripeSettings settings = new StripeSettings(key + "\n", LOOPBACK + "/", "whsec_hidden", 0, "order_id");

        assertThat(settings.mode()).isEqualTo(mode);
        assertThat(settings.baseUrl()).isEqualTo(LOOPBACK);
        assertThat(settings.toString()).doesNotContain(key, "whsec_hidden");
    }

    @ParameterizedTest
    @CsvSource({
        "pk_test_hidden, http://127.0.0.1, api-key",
        "sk_test_hid den, http://127.0.0.1, api-key",
        "sk_test_hidden, 127.0.0.1, base-url",
        "sk_test_hidden, http://user:hidden@127.0.0.1, base-url",
        "sk_test_hidden, http://127.0.0.1:port, base-url",
        "sk_test_hidden, http://127.0.0.1:70000, base-url",
        "sk_test_hidden, http://127.0.0.1?hidden, base-url",
        "sk_live_hidden, http://localhost.invalid, base-url"
    })
    void aWrongSettingIsNamedWithoutItsValue(String key, String url, String setting) {
        assertThatThrownBy(() -> new StripeSettings(key, url, null, 0, "order_id"))
                .isInstanceOf(SettingException.class)
                .hasMessageStartingWith("payments.stripe." + setting)
                .hasMessageNotContaining("hid");
    }

    @Test
    void stripeIsWiredOnlyWhenChosenAndThenNeedsAKey() {
        wiring.run(context -> assertThat(context).doesNotHaveBean(PaymentProvider.class));
        wiring.withPropertyValues("payments.provider=stripe")
                .run(context ->
                        assertThat(context).getFailure().rootCause().hasMessageContaining("payments.stripe.api-key"));
        wiring.withPropertyValues("payments.provider=stripe", "payments.stripe.api-key=sk_test_a1")
                .run(context ->
                        assertThat(context).hasSingleBean(PaymentProvider.class).hasSingleBean(StripeWebhooks.class));
    }

    @ParameterizedTest
    @CsvSource({"max-requests-per-second, many", "max-requests-per-second, -1", "webhook-secret, ${UNSET_SECRET}"})
    void aWrongValueStopsStartUpWithoutShowingTheKey(String setting, String value) {
        wiring.withPropertyValues(
                        "payments.provider=stripe",
                        "payments.stripe.api-key=sk_test_hidden",
                        "payments.stripe." + setting + "=" + value)
                .run(context -> {
                    assertThat(context)
                            .getFailure()
                            .rootCause()
                            .isInstanceOf(SettingException.class)
                            .hasMessageStartingWith("payments.stripe." + setting);
                    assertThat(Throwables.getStackTrace(context.getStartupFailure()))
                            .doesNotContain("sk_test_hidden");
                });
    }

    @Test
    void aJvmThatRepeatsPostsIsRefused() {
        String property = "jdk.httpclient.enableAllMethodRetry";
        System.setProperty(property, "true");
        try {
            wiring.withPropertyValues("payments.provider=stripe", "payments.stripe.api-key=sk_test_a1")
                    .run(context -> assertThat(context)
                            .getFailure()
                            .rootCause()
                            .isInstanceOf(SettingException.class)
                            .hasMessageContaining(property));
        } finally {
            System.clearProperty(property);
        }
    }
}
