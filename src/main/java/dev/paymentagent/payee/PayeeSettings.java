package dev.paymentagent.payee;

import dev.paymentagent.payment.SettingException;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** @param coolingOff how long payments to a new or changed account are held for approval */
@ConfigurationProperties("payments.payees")
public record PayeeSettings(@DefaultValue("PT0S") Duration coolingOff) {

    public PayeeSettings {
        SettingException.require(
                coolingOff.isZero() || (coolingOff.toSeconds() >= 1 && coolingOff.toDays() <= 366),
                "payments.payees.cooling-off must be a duration from PT1S to P366D, such as PT24H. PT0S turns it off");
    }
}
