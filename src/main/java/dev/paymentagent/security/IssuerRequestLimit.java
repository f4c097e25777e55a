package dev.paymentagent.security;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.springframework.http.HttpRequest;
import org.springframework.http.client.ClientHttpRequestExecution;
import org.springframework.http.client.ClientHttpRequestInterceptor;
import org.springframework.http.client.ClientHttpResponse;

/**
 * Bounds the requests to the token issuer. Anyone can send a token with an unknown key id, which makes Spring fetch the
 * issuer's keys again. After a failure nothing is sent for a while, so that requests do not queue behind a dead issuer.
 */
final class IssuerRequestLimit implements ClientHttpRequestInterceptor {

    private static final Duration PERIOD = Duration.ofSeconds(10);
    private static final int PER_PERIOD = 6;

    private final Clock clock;
    private Instant periodEnd = Instant.MIN;
    private int left;

    IssuerRequestLimit(Clock clock) {
        this.clock = clock;
    }

    @Override
    public ClientHttpResponse intercept(HttpRequest request, byte[] body, ClientHttpRequestExecution execution)
            throws IOException {
        if (!take()) {
            throw new IOException("The issuer was asked too often, or has just failed");
        }
        try {
            return execution.execute(request, body);
        } catch (IOException failure) {
            pause();
            throw failure;
        }
    }

    private synchronized boolean take() {
        if (!clock.instant().isBefore(periodEnd)) {
            periodEnd = clock.instant().plus(PERIOD);
            left = PER_PERIOD;
        }
        if (left == 0) {
            return false;
        }
        left--;
        return true;
    }

    private synchronized void pause() {
        periodEnd = clock.instant().plus(PERIOD);
        left = 0;
    }
}
