package dev.paymentagent.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paymentagent.remote.BoundedHttp;
import dev.paymentagent.remote.HttpResult;
import java.net.URI;
import java.net.http.HttpRequest;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Posts events to the receiver, signed according to the Standard Webhooks specification. */
final class WebhookEndpoint {

    static final Duration TIMEOUT = Duration.ofSeconds(15);

    private static final String HMAC = "HmacSHA256";

    private final BoundedHttp http = new BoundedHttp(1024 * 1024);
    private final URI url;
    private final List<SecretKeySpec> keys;

    /** @param signingKeys empty for Slack, whose address is its secret */
    WebhookEndpoint(String url, List<byte[]> signingKeys) {
        this.url = URI.create(url);
        this.keys =
                signingKeys.stream().map(key -> new SecretKeySpec(key, HMAC)).toList();
    }

    HttpResult send(String id, String body, Instant now) {
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body));
        if (!keys.isEmpty()) {
            request.header("webhook-id", id)
                    .header("webhook-timestamp", String.valueOf(now.getEpochSecond()))
                    .header("webhook-signature", signatures(id + "." + now.getEpochSecond() + "." + body));
        }
        return http.send(request.build(), TIMEOUT);
    }

    private String signatures(String content) {
        return keys.stream().map(key -> "v1," + sign(key, content)).collect(Collectors.joining(" "));
    }

    private static String sign(SecretKeySpec key, String content) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(key);
            return Base64.getEncoder().encodeToString(mac.doFinal(content.getBytes(UTF_8)));
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
