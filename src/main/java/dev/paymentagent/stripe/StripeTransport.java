package dev.paymentagent.stripe;

import com.stripe.net.HttpHeaders;
import com.stripe.net.StripeRequest;
import com.stripe.net.StripeResponse;
import dev.paymentagent.payment.SettingException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Replaces the SDK's transport, which silently sends a POST again when a connection drops, and whose read timeout
 * starts afresh with every byte. Here a request's read timeout is the deadline for the whole call.
 */
final class StripeTransport extends com.stripe.net.HttpClient {

    private static final String RESEND_PROPERTY = "jdk.httpclient.enableAllMethodRetry";

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .build();

    StripeTransport() {
        // With it, a refused connection could be the second try of a request that did arrive.
        String resend = System.getProperty(RESEND_PROPERTY, "false");
        SettingException.require(
                resend.equalsIgnoreCase("false"), RESEND_PROPERTY + " must not be set: it sends payments twice");
    }

    @Override
    public StripeResponse request(StripeRequest request) throws NoReplyException {
        int millisLeft = request.options().getReadTimeout();
        if (millisLeft <= 0) {
            throw new NoReplyException("timeout", false, null);
        }
        Future<HttpResponse<String>> exchange = http.sendAsync(toHttp(request), head -> new BoundedBody());
        try {
            HttpResponse<String> reply = exchange.get(millisLeft, TimeUnit.MILLISECONDS);
            return new StripeResponse(
                    reply.statusCode(), HttpHeaders.of(reply.headers().map()), reply.body());
        } catch (ExecutionException failed) {
            boolean connected = !(failed.getCause() instanceof ConnectException);
            throw new NoReplyException(
                    connected ? "connection_lost" : "connection_refused", connected, failed.getCause());
        } catch (TimeoutException late) {
            throw new NoReplyException("timeout", true, late);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new NoReplyException("interrupted", true, interrupted);
        } finally {
            // Closes the connection of an exchange that is still running.
            exchange.cancel(true);
        }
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
