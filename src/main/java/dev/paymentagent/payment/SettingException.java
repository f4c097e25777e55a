package dev.paymentagent.payment;

/** A wrong or missing setting, which stops start-up. The message names the setting and never holds a secret. */
public class SettingException extends IllegalStateException {

    public SettingException(String message) {
        super(message);
    }

    public static void require(boolean holds, String message) {
        if (!holds) {
            throw new SettingException(message);
        }
    }
}
