package dev.paymentagent.payment;

import java.time.Duration;

/** A wrong or missing setting, which stops start-up. The message names the setting and never holds a secret. */
public class SettingException extends IllegalStateException {

    public SettingException(String message) {
        super(message);
    }

    public static void requirePositive(String setting, Duration duration) {
        require(duration.compareTo(Duration.ZERO) > 0, setting + " must be longer than zero");
    }

    public static void require(boolean holds, String message) {
        if (!holds) {
            throw new SettingException(message);
        }
    }
}
