package dev.paymentagent.caller;

import java.time.Instant;

/** A key that was made through the API. Only its hash is stored. */
public record ApiKey(String id, String caller, String hash, Instant createdAt) {

    /** Every such key starts with this, so that a revoked one is recognised, and so that secret scanners can find one. */
    public static final String PREFIX = "pak_";
}
