package dev.paymentagent.run;

import dev.paymentagent.payment.SettingException;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** @param retention how long the text and the events of a run are kept */
@ConfigurationProperties("payments")
public record RunSettings(@DefaultValue("90d") Duration retention) {

    public RunSettings {
        SettingException.requirePositive("payments.retention", retention);
    }
}
