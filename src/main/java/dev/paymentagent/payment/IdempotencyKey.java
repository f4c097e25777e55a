package dev.paymentagent.payment;

/**
 * An idempotency key, as it is stored.
 *
 * @param hash a hash of the caller and the key. It scopes the key to its caller, and is safe to give to a provider
 * @param fingerprint a hash of the parsed request, which shows whether a repeat asks for the same thing
 */
public record IdempotencyKey(String hash, String fingerprint) {}
