package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.payment.SettingException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The time limits in a payment's life.
 *
 * @param providerTimeout for a whole attempt, however many calls it makes
 * @param trialTimeout for the circuit's half-open trial. Null means the same as {@code providerTimeout}
 * @param approvalExpiry how long a held payment or a paused run waits for a person
 * @param approvalReminder how long before that expiry a reminder is sent. Null means a quarter of the expiry
 */
@ConfigurationProperties("payments")
public record LedgerSettings(
        @DefaultValue("20s") Duration providerTimeout,
        @Nullable Duration trialTimeout,
        @DefaultValue("24h") Duration approvalExpiry,
        @Nullable Duration approvalReminder,
        @DefaultValue Reconciler reconciler) {

    public LedgerSettings {
        SettingException.requirePositive("payments.provider-timeout", providerTimeout);
        SettingException.requirePositive("payments.approval-expiry", approvalExpiry);
        SettingException.require(
                approvalReminder == null
                        || (!approvalReminder.isNegative() && approvalReminder.compareTo(approvalExpiry) < 0),
                "payments.approval-reminder must be shorter than payments.approval-expiry, and not negative");
        if (trialTimeout != null) {
            SettingException.requirePositive("payments.trial-timeout", trialTimeout);
            SettingException.require(
                    trialTimeout.compareTo(providerTimeout) <= 0,
                    "payments.trial-timeout must not be longer than payments.provider-timeout");
        }
    }

    Duration reminderLead() {
        return requireNonNullElse(approvalReminder, approvalExpiry.dividedBy(4));
    }

    public record Reconciler(
            @DefaultValue("5s") Duration firstDelay,
            @DefaultValue("12") int maxChecks) {

        public Reconciler {
            SettingException.requirePositive("payments.reconciler.first-delay", firstDelay);
            SettingException.require(maxChecks > 0, "payments.reconciler.max-checks must be at least 1");
        }
    }
}
