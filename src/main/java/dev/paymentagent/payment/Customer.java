package dev.paymentagent.payment;

import static java.util.stream.Collectors.joining;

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
        return GUEST_PREFIX + Sha256.shortOf(inLowerCase(email.strip()));
    }

    /** Lowers only a letter that is the capital of its small form. The Kelvin sign is not the capital of k. */
    public static String inLowerCase(String email) {
        return email.codePoints()
                .map(sign ->
                        Character.toUpperCase(Character.toLowerCase(sign)) == sign ? Character.toLowerCase(sign) : sign)
                .mapToObj(Character::toString)
                .collect(joining());
    }

    /** False for a guest, and for the payer of a charge that names nobody. */
    public static boolean isProvidersId(String id) {
        return !id.startsWith(GUEST_PREFIX) && !id.equals(Payer.NONE.customer());
    }

    public static boolean sameAddress(String email, @Nullable String other) {
        return other != null && guestId(email).equals(guestId(other));
    }
}
