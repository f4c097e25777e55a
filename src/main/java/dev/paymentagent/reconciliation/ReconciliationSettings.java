package dev.paymentagent.reconciliation;

import dev.paymentagent.payment.SettingException;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param sweepEvery how often the provider's new refunds and disputes are listed
 * @param compareEvery how often the books are compared
 * @param lookBack how far back they are compared. A refund can fail up to 30 days after it was made
 * @param lookUpsPerSecond how fast a comparison asks about single payments
 */
@ConfigurationProperties("payments.reconciliation")
record ReconciliationSettings(
        @DefaultValue("1h") Duration sweepEvery,
        @DefaultValue("24h") Duration compareEvery,
        @DefaultValue("35d") Duration lookBack,
        @DefaultValue("5") int lookUpsPerSecond) {

    ReconciliationSettings {
        SettingException.requirePositive("payments.reconciliation.sweep-every", sweepEvery);
        SettingException.requirePositive("payments.reconciliation.compare-every", compareEvery);
        SettingException.require(
                lookBack.compareTo(compareEvery) > 0,
                "payments.reconciliation.look-back must be longer than payments.reconciliation.compare-every");
        SettingException.require(
                lookUpsPerSecond > 0, "payments.reconciliation.look-ups-per-second must be at least 1");
    }
}
