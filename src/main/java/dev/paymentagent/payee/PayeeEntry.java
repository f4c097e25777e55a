package dev.paymentagent.payee;

import dev.paymentagent.payment.Payee;
import dev.paymentagent.support.Json;
import dev.paymentagent.support.Sha256;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** @param accountSetAt when the payee got its present account. Null if that was under release 0.1.0 */
public record PayeeEntry(Payee payee, @Nullable Instant accountSetAt) {

    /** Empty unless the account is still in its cooling-off period. */
    public Optional<Instant> coolingOffUntil(PayeeSettings settings, Instant now) {
        return Optional.ofNullable(accountSetAt)
                .filter(set -> !settings.coolingOff().isZero())
                .map(set -> set.plus(settings.coolingOff()))
                .filter(now::isBefore);
    }

    /** Differs whenever any part of the payee does. */
    String etag() {
        return '"' + Sha256.of(Json.write(payee)).substring(0, 32) + '"';
    }
}
