package dev.paymentagent.webhook;

import dev.paymentagent.payment.SettingException;
import dev.paymentagent.remote.HttpSettings;
import java.util.Base64;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Where events are sent. With no URL, none are stored or sent.
 *
 * @param secret each one adds a signature, so that a receiver can move from an old secret to a new one
 */
@ConfigurationProperties("payments.events")
record WebhookSettings(
        @DefaultValue("") String url, @DefaultValue List<String> secret) {
    private static final int MIN_SECRET_BYTES = 16;
    private static final String SECRET_RULE = "payments.events.secret must be whsec_ followed by at least "
            + MIN_SECRET_BYTES + " random bytes in base64, as from: openssl rand -base64 32";

    WebhookSettings {
        url = url.strip();
        if (!url.isEmpty()) {
            // The result is not used, because it drops a final slash that the receiver may need.
            HttpSettings.address("payments.events.url", url);
            SettingException.require(!secret.isEmpty(), "payments.events.secret must be set with payments.events.url");
            secret.forEach(each -> SettingException.require(decode(each).length >= MIN_SECRET_BYTES, SECRET_RULE));
        }
    }

    boolean enabled() {
        return !url.isEmpty();
    }

    List<byte[]> signingKeys() {
        return secret.stream().map(WebhookSettings::decode).toList();
    }

    private static byte[] decode(String secret) {
        try {
            return Base64.getDecoder().decode(secret.strip().replaceFirst("^whsec_", ""));
        } catch (IllegalArgumentException notBase64) {
            throw new SettingException(SECRET_RULE);
        }
    }

    /** Hides the secrets, and the URL, which may contain one. */
    @Override
    public String toString() {
        return "WebhookSettings[enabled=" + enabled() + "]";
    }
}
