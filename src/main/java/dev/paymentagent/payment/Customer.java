package dev.paymentagent.payment;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Someone who pays the merchant, as the provider knows them.
 *
 * @param defaultPayer null if the customer has no default payment method
 */
public record Customer(String id, @Nullable Payer defaultPayer) {

    private static final String GUEST_PREFIX = "guest_";

    /** A guest has no id at the provider, so the ledger makes one from the address. */
    public static String guestId(String email) {
        return GUEST_PREFIX + Sha256.of(email.strip().toLowerCase(Locale.ROOT)).substring(0, 24);
    }

    /** False for a guest, and for the payer of a charge that names nobody. */
    public static boolean isProvidersId(String id) {
        return !id.startsWith(GUEST_PREFIX) && !id.equals(Payer.NONE.customer());
    }

    public static boolean sameAddress(String email, @Nullable String other) {
        return other != null && guestId(email).equals(guestId(other));
    }
}
