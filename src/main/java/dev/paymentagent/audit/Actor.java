package dev.paymentagent.audit;

import dev.paymentagent.json.RequestText;
import dev.paymentagent.language.Redaction;
import org.jspecify.annotations.Nullable;

/** Who makes a change, and why. */
public record Actor(String name, @Nullable String reason) {

    /** For a reason as the caller sent it. Anything in it that could be a card number is masked. */
    public static Actor of(String name, @Nullable String reason) {
        return new Actor(name, reason == null ? null : Redaction.ofCardNumbers(RequestText.clean("reason", reason)));
    }
}
