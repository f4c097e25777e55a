package dev.paymentagent.payee;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.payment.SettingException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/** @param coolingOff how long payments to a new or changed account are held for approval. Null if it is not set */
@ConfigurationProperties("payments.payees")
public record PayeeSettings(@Nullable Duration coolingOff) {

    public PayeeSettings {
        SettingException.require(
                coolingOff == null
                        || coolingOff.isZero()
                        || (coolingOff.toSeconds() >= 1 && coolingOff.toDays() <= 366),
                "payments.payees.cooling-off must be a duration from PT1S to P366D, such as PT24H. PT0S turns it off");
    }

    public Duration period() {
        return requireNonNullElse(coolingOff, Duration.ofHours(24));
    }

    /** The sandbox's local user has a period only if one is set. */
    public Duration periodFor(Caller caller) {
        return coolingOff == null && caller.isLocal() ? Duration.ZERO : period();
    }
}
