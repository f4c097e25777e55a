package dev.paymentagent.provider.stripe;

import com.stripe.net.HttpHeaders;
import com.stripe.net.StripeRequest;
import com.stripe.net.StripeResponse;
import dev.paymentagent.json.ForeignJson;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.remote.BoundedHttp;
import dev.paymentagent.remote.HttpResult;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;

/**
 * Replaces the SDK's transport, which silently resends a POST when a connection drops, and whose read timeout restarts
 * with every byte. Here the read timeout limits the whole call.
 */
final class StripeTransport extends com.stripe.net.HttpClient {

    private static final String RESEND_PROPERTY = "jdk.httpclient.enableAllMethodRetry";

    // A full page of 100 objects is a few hundred kilobytes.
    static final int MAX_REPLY_BYTES = 8 << 20;

    private final BoundedHttp http = new BoundedHttp(MAX_REPLY_BYTES);

    /** If the JDK may resend a POST, a refused connection no longer proves that nothing was sent. */
    static void requireNoResending() {
        String resend = System.getProperty(RESEND_PROPERTY, "false");
        SettingException.require(
                resend.equalsIgnoreCase("false"), RESEND_PROPERTY + " must not be set: it sends payments twice");
    }

    @Override
    public StripeResponse request(StripeRequest request) throws NoReplyException {
        int millisLeft = request.options().getReadTimeout();
        if (millisLeft <= 0) {
            throw new NoReplyException("timeout", false);
        }
        HttpResult result = http.send(toHttp(request), Duration.ofMillis(millisLeft));
        if (result instanceof HttpResult.Reply reply) {
            // Stripe does not document the status of a request that it holds, and the SDK reads an error only from a
            // 4xx.
            boolean held = reply.body().contains(ProviderAnswer.APPROVAL_REQUIRED)
                    && ForeignJson.read(reply.body())
                            .at("/error/code")
                            .asString("")
                            .equals(ProviderAnswer.APPROVAL_REQUIRED);
            return new StripeResponse(
                    held ? 403 : reply.status(), HttpHeaders.of(reply.headers().map()), reply.body());
        }
        throw switch ((HttpResult.Fault) result) {
            case NOT_CONNECTED -> new NoReplyException("connection_refused", false);
            case TIMEOUT -> new NoReplyException("timeout", true);
            case BROKEN, TOO_LARGE -> new NoReplyException("connection_lost", true);
        };
    }

    private static HttpRequest toHttp(StripeRequest request) {
        HttpRequest.Builder builder = HttpRequest.newBuilder(
                        URI.create(request.url().toString()))
                .header("User-Agent", buildUserAgentString(request));
        request.headers().map().forEach((name, values) -> builder.setHeader(name, String.join(",", values)));
        if (request.content() == null) {
            return builder.method(request.method().name(), HttpRequest.BodyPublishers.noBody())
                    .build();
        }
        return builder.setHeader("Content-Type", request.content().contentType())
                .method(
                        request.method().name(),
                        HttpRequest.BodyPublishers.ofByteArray(request.content().byteArrayContent()))
                .build();
    }
}
