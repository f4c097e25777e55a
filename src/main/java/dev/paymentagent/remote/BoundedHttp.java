package dev.paymentagent.remote;

import dev.paymentagent.remote.HttpResult.Fault;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * An HTTP client that sends a POST at most once and follows no redirects. One timeout covers the whole exchange, from
 * the name look-up to the last byte.
 */
public final class BoundedHttp {

    static {
        // Java 17 keeps idle connections for 20 minutes, long after a firewall has forgotten them. Java 21 uses 30 s.
        System.getProperties().putIfAbsent("jdk.httpclient.keepalive.timeout", "30");
    }

    // Asking for HTTP/2 over plain HTTP adds an upgrade that several local servers mishandle.
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final int maxReplyBytes;

    public BoundedHttp(int maxReplyBytes) {
        this.maxReplyBytes = maxReplyBytes;
    }

    public HttpResult send(HttpRequest request, Duration timeout) {
        if (timeout.isNegative() || timeout.isZero()) {
            return Fault.TIMEOUT;
        }
        // HttpRequest's own timeout ends when the headers arrive, so it would not limit a slow body.
        Future<HttpResponse<String>> exchange = start(request);
        try {
            HttpResponse<String> response = exchange.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
            return new HttpResult.Reply(response.statusCode(), response.headers(), response.body());
        } catch (ExecutionException failed) {
            return faultOf(failed);
        } catch (TimeoutException late) {
            exchange.cancel(true);
            return Fault.TIMEOUT;
        } catch (InterruptedException stopping) {
            exchange.cancel(true);
            Thread.currentThread().interrupt();
            return Fault.TIMEOUT;
        }
    }

    /** Sends a request whose reply does not matter, and returns without waiting. */
    public void sendAndForget(HttpRequest request, Duration timeout) {
        Future<?> exchange = start(request);
        CompletableFuture.delayedExecutor(timeout.toNanos(), TimeUnit.NANOSECONDS)
                .execute(() -> exchange.cancel(true));
    }

    private Future<HttpResponse<String>> start(HttpRequest request) {
        return client.sendAsync(request, head -> new BoundedBody(maxReplyBytes));
    }

    private static Fault faultOf(ExecutionException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof BoundedBody.TooLargeException) {
                return Fault.TOO_LARGE;
            }
            if (cause instanceof ConnectException) {
                return Fault.NOT_CONNECTED;
            }
        }
        return Fault.BROKEN;
    }
}
