package dev.paymentagent.run;

import dev.paymentagent.payment.SettingException;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param retention how long the text and the events of a run are kept
 * @param maxRecordsPerHour how many of one caller's refusals are stored in an hour, and how many of its questions and previews
 */
@ConfigurationProperties("payments")
public record RunSettings(
        @DefaultValue("90d") Duration retention,
        @DefaultValue("1000") int maxRecordsPerHour) {

    public RunSettings {
        SettingException.requirePositive("payments.retention", retention);
        SettingException.require(maxRecordsPerHour > 0, "payments.max-records-per-hour must be at least 1");
    }
}
