package dev.paymentagent.caller;

import java.security.SecureRandom;
import java.util.HexFormat;

/** Makes the secret of an API key or a token. */
final class Keys {
    private static final int KEY_BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    private Keys() {}

    static String generate(String prefix) {
        byte[] secret = new byte[KEY_BYTES];
        RANDOM.nextBytes(secret);
        return prefix + HexFormat.of().formatHex(secret);
    }
}
