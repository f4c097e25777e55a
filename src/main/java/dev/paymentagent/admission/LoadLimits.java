package dev.paymentagent.admission;

import dev.paymentagent.payment.SettingException;

/**
 * The limits on one replica's load. Each is below the next, so runs that wait for a model leave room for other
 * requests, and requests leave threads for health checks and refusals.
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

    /** Runs that wait only for a risk agent may use half of the capacity that is closed to model runs. */
    public int maxWaitingRuns() {
        return maxModelRuns + (maxRequests - maxModelRuns) / 2;
    }
}
