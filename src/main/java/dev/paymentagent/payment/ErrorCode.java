package dev.paymentagent.payment;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Why a request was not carried out, with the HTTP status that says so. */
public enum ErrorCode {
    INVALID_REQUEST(400),
    IDEMPOTENCY_KEY_REQUIRED(400),
    UNAUTHENTICATED(401),
    DECLINED(402),
    FORBIDDEN(403),
    POLICY_DENIED(403),
    NOT_FOUND(404),
    METHOD_NOT_ALLOWED(405),
    IN_PROGRESS(409),
    DUPLICATE_REFERENCE(409),
    DUPLICATE_PAYMENT(409),
    DUPLICATE_INVOICE(409),
    NOT_PAID(409),
    WRONG_STATE(409),
    PRECONDITION_FAILED(412),
    TOO_LARGE(413),
    UNSUPPORTED_MEDIA_TYPE(415),
    NEEDS_CLARIFICATION(422),
    RUN_STOPPED(422),
    IDEMPOTENCY_KEY_REUSED(422),
    RATE_LIMITED(429),
    INTERNAL_ERROR(500),
    PROVIDER_UNAVAILABLE(502),
    CIRCUIT_OPEN(503),
    MODEL_UNAVAILABLE(503),
    ISSUER_UNAVAILABLE(503),
    OVERLOADED(503),
    STORAGE_UNAVAILABLE(503),
    RESTORING(503);

    private final int httpStatus;

    ErrorCode(int httpStatus) {
        this.httpStatus = httpStatus;
    }

    /** Whether the same request, with the same key, may succeed later with nothing else changed. */
    public boolean retryable() {
        return httpStatus >= 500 || this == IN_PROGRESS || this == RATE_LIMITED;
    }

    /** How long a client should wait before it tries again, if that depends only on the code. */
    public @Nullable Duration usualWait() {
        return switch (this) {
            case OVERLOADED -> Duration.ofSeconds(1);
            case RESTORING -> Duration.ofSeconds(5);
            default -> null;
        };
    }

    public int httpStatus() {
        return httpStatus;
    }
}
