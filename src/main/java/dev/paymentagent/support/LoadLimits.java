package dev.paymentagent.support;

import dev.paymentagent.payment.SettingException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/**
 * How much one replica takes on. Each bound is below the next, so that what waits on a model leaves room for other
 * requests, and all requests leave threads for health checks and refusals.
 *
 * @param rateLimit requests a second for each caller; 0 is off
 */
public record LoadLimits(int maxModelRuns, int maxRequests, double rateLimit) {

    public LoadLimits {
        SettingException.require(maxRequests >= 2, "payments.max-requests must be at least 2");
        SettingException.require(
                maxModelRuns >= 1 && maxModelRuns < maxRequests,
                "payments.max-model-runs must be at least 1, and below payments.max-requests (" + maxRequests + ")");
        SettingException.require(
                rateLimit == 0 || (rateLimit >= 0.001 && rateLimit <= 1e6),
                "payments.rate-limit must be 0 (off), or from 0.001 to 1000000 requests a second");
    }

    /** A bound that is not set follows from the one above it. */
    public static LoadLimits from(Environment settings) {
        Binder binder = Binder.get(settings);
        int threads = binder.bind("server.tomcat.threads.max", Integer.class).orElseGet(() -> 200);
        SettingException.require(threads >= 3, "server.tomcat.threads.max must be at least 3");
        int requests = binder.bind("payments.max-requests", Integer.class).orElseGet(() -> (int) (threads * 15L / 16));
        SettingException.require(
                requests < threads, "payments.max-requests must be below server.tomcat.threads.max (" + threads + ")");
        return new LoadLimits(
                binder.bind("payments.max-model-runs", Integer.class).orElseGet(() -> (int) (requests * 4L / 5)),
                requests,
                binder.bind("payments.rate-limit", Double.class).orElseGet(() -> 0.0));
    }

    /** Runs that ask only a risk agent get half of the room that model runs must leave. */
    public int maxWaitingRuns() {
        return maxModelRuns + (maxRequests - maxModelRuns) / 2;
    }
}
