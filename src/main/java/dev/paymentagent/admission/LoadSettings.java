package dev.paymentagent.admission;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.payment.SettingException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The configured limits on load. {@link LoadLimits} checks them once the defaults are filled in. */
@ConfigurationProperties("payments")
public record LoadSettings(
        @Nullable Integer maxModelRuns,
        @Nullable Integer maxRequests,
        @DefaultValue("0") double rateLimit,
        @Nullable Integer turnsPerCaller) {

    public LoadSettings {
        SettingException.require(
                turnsPerCaller == null || turnsPerCaller > 0, "payments.turns-per-caller must be at least 1");
    }

    /** Derives each limit that is not set from the next larger one, starting with the number of request threads. */
    public LoadLimits limitsFor(int threads) {
        SettingException.require(threads >= 3, "server.tomcat.threads.max must be at least 3");
        int requests = requireNonNullElse(maxRequests, (int) (threads * 15L / 16));
        SettingException.require(
                requests < threads, "payments.max-requests must be below server.tomcat.threads.max (" + threads + ")");
        return new LoadLimits(requireNonNullElse(maxModelRuns, (int) (requests * 4L / 5)), requests, rateLimit);
    }
}
