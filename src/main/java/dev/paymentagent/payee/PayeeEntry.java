package dev.paymentagent.payee;

import dev.paymentagent.payment.Payee;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** @param accountChange how the payee got its present account. Null once someone else has approved a payment to it */
public record PayeeEntry(Payee payee, @Nullable AccountChange accountChange) {

    public record AccountChange(Instant at, String by) {}

    /** Empty unless the account is still in its cooling-off period. */
    public Optional<Instant> coolingOffUntil(Duration period, Instant now) {
        return Optional.ofNullable(accountChange)
                .filter(change -> !period.isZero())
                .map(change -> change.at().plus(period))
                .filter(now::isBefore);
    }
}
