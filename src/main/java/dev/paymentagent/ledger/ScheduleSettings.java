package dev.paymentagent.ledger;

import dev.paymentagent.payment.SettingException;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param defaultWait how long a payment with {@code pay_at} and no {@code wait_up_to} waits out an outage
 * @param maxPerCaller how many scheduled payments one caller may have
 * @param perSecond how many scheduled payments one replica sends a second, at most
 */
@ConfigurationProperties("payments.schedule")
public record ScheduleSettings(
        @DefaultValue("24h") Duration defaultWait,
        @DefaultValue("10000") int maxPerCaller,
        @DefaultValue("10") int perSecond) {

    public ScheduleSettings {
        SettingException.requirePositive("payments.schedule.default-wait", defaultWait);
        SettingException.require(maxPerCaller > 0, "payments.schedule.max-per-caller must be at least 1");
        SettingException.require(perSecond > 0, "payments.schedule.per-second must be at least 1");
    }
}
