package dev.paymentagent.caller;

import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.SettingException;
import java.time.Duration;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of the core. docs/configuration.md describes each.
 *
 * @param trialTimeout null means the same as {@code providerTimeout}
 */
@ConfigurationProperties("payments")
public record PaymentSettings(
        @DefaultValue("USD") String defaultCurrency,
        @DefaultValue("20s") Duration providerTimeout,
        @Nullable Duration trialTimeout,
        @DefaultValue("24h") Duration approvalExpiry,
        @DefaultValue("90d") Duration retention,
        @DefaultValue Reconciler reconciler,
        @DefaultValue Map<String, LimitSettings> limits,
        @DefaultValue Map<String, CallerSettings> callers,
        @DefaultValue Preflight preflight,
        @Nullable String riskAgent) {

    public PaymentSettings {
        positive("payments.provider-timeout", providerTimeout);
        positive("payments.approval-expiry", approvalExpiry);
        positive("payments.retention", retention);
        if (trialTimeout != null) {
            positive("payments.trial-timeout", trialTimeout);
            SettingException.require(
                    trialTimeout.compareTo(providerTimeout) <= 0,
                    "payments.trial-timeout must not be longer than payments.provider-timeout");
        }
    }

    public record Reconciler(
            @DefaultValue("5s") Duration firstDelay,
            @DefaultValue("12") int maxChecks) {
        public Reconciler {
            positive("payments.reconciler.first-delay", firstDelay);
            SettingException.require(maxChecks > 0, "payments.reconciler.max-checks must be at least 1");
        }
    }

    public record Preflight(
            @DefaultValue("off") Policy.Verifier verifier,
            @DefaultValue("3") int maxInvalidReports) {
        public Preflight {
            SettingException.require(
                    maxInvalidReports > 0, "payments.preflight.max-invalid-reports must be at least 1");
        }
    }

    public record CallerSettings(
            @DefaultValue List<String> keySha256,
            @DefaultValue("client") Set<Role> roles,
            @Nullable String customer,
            @Nullable String paymentMethod,
            @Nullable String paymentMethodType,
            @Nullable String mandate,
            @DefaultValue Map<String, LimitSettings> limits) {}

    static void positive(String setting, Duration duration) {
        SettingException.require(duration.compareTo(Duration.ZERO) > 0, setting + " must be longer than zero");
    }

    public static Currency currency(String setting, String code) {
        try {
            return Money.currency(code);
        } catch (InvalidInputException unknown) {
            throw new SettingException(setting + ": " + unknown.getMessage());
        }
    }
}
