package dev.paymentagent.provider.stripe;

import com.stripe.Stripe;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.remote.HttpSettings;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.ConstructorBinding;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.context.annotation.Lazy;

/**
 * The settings for Stripe. They are lazy, so they are checked only when Stripe is the provider.
 *
 * @param webhookSecret without one, every webhook is refused
 * @param maxRequestsPerSecond a fixed cap for this replica, or 0 for none
 * @param orderKey the metadata key that holds a charge's order number
 */
@ConfigurationProperties("payments.stripe")
@Lazy
record StripeSettings(
        String apiKey, String baseUrl, @Nullable String webhookSecret, int maxRequestsPerSecond, String orderKey) {
    private static final Pattern KEY = Pattern.compile("(sk|rk|rkcs)_(test|live)_\\w+");
    private static final Pattern HTTPS_OR_LOOPBACK =
            Pattern.compile("https://.*|http://(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?(/.*)?");

    StripeSettings {
        // A secret mounted from a file often ends in a newline.
        apiKey = apiKey.strip();
        baseUrl = HttpSettings.address("payments.stripe.base-url", baseUrl).toString();
        webhookSecret = webhookSecret == null || webhookSecret.isBlank() ? null : webhookSecret.strip();
        SettingException.require(
                KEY.matcher(apiKey).matches(),
                "payments.stripe.api-key must be a secret or restricted key: sk_test_, sk_live_, rk_test_, rk_live_ or rkcs_test_");
        SettingException.require(
                orderKey.matches("[^\\[\\]\\p{C}]{1,40}"),
                "payments.stripe.order-key must have 1 to 40 characters, and no square brackets");
        SettingException.require(!baseUrl.contains("?"), "payments.stripe.base-url must have no query");
        SettingException.require(
                !isLive(apiKey) || HTTPS_OR_LOOPBACK.matcher(baseUrl).matches(),
                "payments.stripe.base-url must use https when payments.stripe.api-key is a live key");
        SettingException.require(
                webhookSecret == null || !webhookSecret.contains("${"),
                "payments.stripe.webhook-secret refers to a variable that is not set");
        SettingException.require(
                maxRequestsPerSecond >= 0,
                "payments.stripe.max-requests-per-second must be a whole number, or 0 for no cap");
    }

    /** Takes the cap as text, so that a value that is not a number gets the same message as a negative one. */
    @ConstructorBinding
    StripeSettings(
            @DefaultValue("") String apiKey,
            @DefaultValue(Stripe.LIVE_API_BASE) String baseUrl,
            @Nullable String webhookSecret,
            @DefaultValue("0") String maxRequestsPerSecond,
            @DefaultValue("order_id") String orderKey) {
        this(
                apiKey,
                baseUrl,
                webhookSecret,
                maxRequestsPerSecond.strip().matches("[0-9]{1,9}")
                        ? Integer.parseInt(maxRequestsPerSecond.strip())
                        : -1,
                orderKey.strip());
    }

    String mode() {
        return isLive(apiKey) ? "live" : "test";
    }

    private static boolean isLive(String key) {
        return key.startsWith("_live_", key.indexOf('_'));
    }

    @Override
    public String toString() {
        return "StripeSettings[mode=%s, baseUrl=%s]".formatted(mode(), baseUrl);
    }
}
