package dev.paymentagent.caller;

import dev.paymentagent.payment.CustomerScope;
import dev.paymentagent.payment.Money;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A short-lived key that acts as its caller, for one customer only.
 *
 * @param parentHash the hash of the API key that made it. Null if no API key did
 * @param maxAmount the most that its charges and refunds may add up to. Null if only its caller's limits apply
 */
public record CustomerToken(
        String id,
        String caller,
        @Nullable String parentHash,
        CustomerScope scope,
        @Nullable Money maxAmount,
        Instant expiresAt) {

    public static final String KEY_PREFIX = ApiKey.PREFIX + "token_";

    public boolean isLive(CallerSnapshot callers, Instant now) {
        return now.isBefore(expiresAt)
                && (parentHash == null
                        || callers.withKeyHash(parentHash)
                                .filter(owner -> owner.name().equals(caller))
                                .isPresent());
    }
}
