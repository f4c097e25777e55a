package dev.paymentagent.payee;

import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.Rail;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** @param changes how the payee got its present account on each rail. A rail is left out once someone else has approved a payment on it */
public record PayeeEntry(Payee payee, Map<Rail, AccountChange> changes) {

    public record AccountChange(Instant at, String by) {}

    /** Empty unless the account on that rail is still in its cooling-off period. */
    public Optional<AccountChange> coolingOff(Rail rail, Duration period, Instant now) {
        return Optional.ofNullable(changes.get(rail))
                .filter(change -> !period.isZero() && now.isBefore(change.at().plus(period)));
    }

    /** When the last of its cooling-off periods ends, if any is running. */
    Optional<Instant> coolingOffUntil(Duration period, Instant now) {
        return Stream.of(Rail.values())
                .flatMap(rail -> coolingOff(rail, period, now).stream())
                .map(change -> change.at().plus(period))
                .max(Comparator.naturalOrder());
    }
}
