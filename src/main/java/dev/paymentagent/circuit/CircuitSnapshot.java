package dev.paymentagent.circuit;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The state of a circuit at one instant. Once the cooldown has passed it is HALF_OPEN, even with no traffic.
 *
 * @param admitting whether a call made now would go through: false when open, or when the one trial is under way
 * @param forced whether an operator holds it open
 * @param retryAfter when not admitting, how long a caller should wait; otherwise zero
 * @param lastFailureAt when open, the instant from which the cooldown runs
 */
public record CircuitSnapshot(
        String name,
        CircuitState state,
        boolean admitting,
        boolean forced,
        int failureCount,
        int threshold,
        Duration cooldown,
        Duration retryAfter,
        @Nullable Instant lastFailureAt,
        Instant takenAt) {

    public static final String PAYMENT_SERVICE = "paymentService";
    public static final String CHAT_MODEL = "chatModel";
    public static final String FALLBACK_MODEL = "fallbackModel";
}
