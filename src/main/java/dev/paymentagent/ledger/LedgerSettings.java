package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.SettingException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The limits in a payment's life.
 *
 * @param providerTimeout for a whole attempt, however many calls it makes
 * @param trialTimeout for the circuit's half-open trial. Null means the same as {@code providerTimeout}
 * @param approvalExpiry how long a held payment or a paused run waits for a person
 * @param approvalReminder how long before that expiry a reminder is sent. Null means a quarter of the expiry
 * @param maxHeldPerCaller how many held payments one caller may have, and how many paused runs
 */
@ConfigurationProperties("payments")
public record LedgerSettings(
        @DefaultValue("20s") Duration providerTimeout,
        @Nullable Duration trialTimeout,
        @DefaultValue("24h") Duration approvalExpiry,
        @Nullable Duration approvalReminder,
        @DefaultValue("100") int maxHeldPerCaller,
        @DefaultValue Reconciler reconciler) {

    /** Time for the transactions before and after the provider's calls. */
    private static final Duration LEASE_MARGIN = Duration.ofSeconds(5);

    public LedgerSettings {
        SettingException.requirePositive("payments.provider-timeout", providerTimeout);
        SettingException.requirePositive("payments.approval-expiry", approvalExpiry);
        SettingException.require(maxHeldPerCaller > 0, "payments.max-held-per-caller must be at least 1");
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

    /** How long the payments of a batch wait for a person. It outlasts a weekend with holidays on both sides. */
    public Duration batchExpiry() {
        return Collections.max(List.of(approvalExpiry, Duration.ofDays(7)));
    }

    public Duration reminderLead() {
        return requireNonNullElse(approvalReminder, approvalExpiry.dividedBy(4));
    }

    PaymentUpdates.Lease leaseFor(PaymentTerms terms, Instant now) {
        if (terms.byBank()) {
            return PaymentUpdates.Lease.NONE;
        }
        Instant until = now.plus(providerTimeout).plus(LEASE_MARGIN);
        return new PaymentUpdates.Lease(until, until.plus(reconciler.firstDelay()));
    }

    /** A payment with a time to be paid at can be approved for as long as it could be sent. */
    Instant holdExpiry(PaymentTerms terms, Instant now, @Nullable Schedule times) {
        Instant usual = now.plus(terms.source().batchId() == null ? approvalExpiry : batchExpiry());
        return times != null && times.payAt() != null && times.sendBy().isAfter(usual) ? times.sendBy() : usual;
    }

    /** @param maxProcessing how long the provider may work on a payment before it is flagged */
    public record Reconciler(
            @DefaultValue("5s") Duration firstDelay,
            @DefaultValue("12") int maxChecks,
            @DefaultValue("21d") Duration maxProcessing,
            @DefaultValue("32") int concurrency) {

        public Reconciler {
            SettingException.requirePositive("payments.reconciler.first-delay", firstDelay);
            SettingException.requirePositive("payments.reconciler.max-processing", maxProcessing);
            SettingException.require(
                    concurrency >= 1 && concurrency <= 200, "payments.reconciler.concurrency must be from 1 to 200");
            SettingException.require(maxChecks > 0, "payments.reconciler.max-checks must be at least 1");
        }
    }
}
