package dev.paymentagent.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paymentagent.payment.SettingException;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.http.BoundedHttp;
import dev.paymentagent.support.http.HttpResult;
import dev.paymentagent.support.http.HttpSettings;
import java.net.URI;
import java.net.http.HttpRequest;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The address that events go to, signed as the Standard Webhooks specification says. */
final class WebhookEndpoint {

    static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final int MIN_SECRET_BYTES = 16;
    private static final String HMAC = "HmacSHA256";

    private final BoundedHttp http = new BoundedHttp(1024 * 1024);
    private final URI url;
    private final List<SecretKeySpec> keys;

    /** Each secret adds a signature, so that a receiver can change from one to the next. */
    WebhookEndpoint(String url, List<String> secrets) {
        // Only checked: a receiver may need the final slash that this would drop.
        HttpSettings.address("payments.events.url", url);
        SettingException.require(!secrets.isEmpty(), "payments.events.secret must be set with payments.events.url");
        this.url = URI.create(url.strip());
        this.keys = secrets.stream().map(WebhookEndpoint::key).toList();
    }

    /** Returns why the event was not accepted, if it was not. */
    Optional<String> send(String id, String body, Instant now) {
        HttpRequest request = HttpRequest.newBuilder(url)
                .header("Content-Type", "application/json")
                .header("webhook-id", id)
                .header("webhook-timestamp", String.valueOf(now.getEpochSecond()))
                .header("webhook-signature", signatures(id + "." + now.getEpochSecond() + "." + body))
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        HttpResult result = http.send(request, TIMEOUT);
        if (result instanceof HttpResult.Reply reply) {
            return reply.status() / 100 == 2 ? Optional.empty() : Optional.of("HTTP " + reply.status());
        }
        return Optional.of(EnumNames.of((HttpResult.Fault) result));
    }

    private String signatures(String content) {
        return keys.stream().map(key -> "v1," + sign(key, content)).collect(Collectors.joining(" "));
    }

    private static String sign(SecretKeySpec key, String content) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(key);
            return Base64.getEncoder().encodeToString(mac.doFinal(content.getBytes(UTF_8)));
        } catch (GeneralSecurityException everyJdkHasIt) {
            throw new IllegalStateException(everyJdkHasIt);
        }
    }

    private static SecretKeySpec key(String secret) {
        String rule = "payments.events.secret must be whsec_ followed by at least " + MIN_SECRET_BYTES
                + " random bytes in base64, as from: openssl rand -base64 32";
        byte[] bytes;
        try {
            bytes = Base64.getDecoder().decode(secret.strip().replaceFirst("^whsec_", ""));
        } catch (IllegalArgumentException notBase64) {
            throw new SettingException(rule);
        }
        SettingException.require(bytes.length >= MIN_SECRET_BYTES, rule);
        return new SecretKeySpec(bytes, HMAC);
    }
}
