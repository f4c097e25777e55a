package dev.paymentagent.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paymentagent.payment.Sha256;
import java.security.GeneralSecurityException;
import java.security.ProviderException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts the labels that the provider keeps for a restore, so that users' text does not show in its records. A label always
 * gives the same value, because a request that is sent again must not change.
 */
record TagCipher(String secret) {

    private static final int NONCE_BYTES = 12;
    private static final int CHECK_BITS = 128;

    /** @param place the payment's id and the tag's name. No two texts may be encrypted for the same place */
    String encrypt(String place, String text) {
        try {
            return Base64.getUrlEncoder()
                    .withoutPadding()
                    .encodeToString(cipher(Cipher.ENCRYPT_MODE, place).doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException missingFromTheJdk) {
            throw new IllegalStateException(missingFromTheJdk);
        }
    }

    /** Empty if the value was made under another secret, or has been edited. */
    Optional<String> decrypt(String place, String value) {
        try {
            return Optional.of(new String(
                    cipher(Cipher.DECRYPT_MODE, place)
                            .doFinal(Base64.getUrlDecoder().decode(value)),
                    UTF_8));
        } catch (GeneralSecurityException | IllegalArgumentException | ProviderException notOurs) {
            return Optional.empty();
        }
    }

    private Cipher cipher(int mode, String place) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(
                mode,
                new SecretKeySpec(hash("key " + secret), "AES"),
                new GCMParameterSpec(CHECK_BITS, hash(place), 0, NONCE_BYTES));
        return cipher;
    }

    private static byte[] hash(String text) {
        return HexFormat.of().parseHex(Sha256.of(text));
    }
}
