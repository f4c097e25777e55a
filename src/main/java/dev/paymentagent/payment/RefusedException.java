package dev.paymentagent.payment;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Refuses a request before it has a run. The message is safe to show to the caller. */
public class RefusedException extends RuntimeException {

    private final ErrorCode code;
    private final @Nullable Duration retryAfter;

    public RefusedException(ErrorCode code, String detail) {
        this(code, detail, code.usualWait());
    }

    public RefusedException(ErrorCode code, String detail, @Nullable Duration retryAfter) {
        super(detail, null, false, false);
        this.code = code;
        this.retryAfter = retryAfter;
    }

    public static RefusedException notFound(String what) {
        return new RefusedException(ErrorCode.NOT_FOUND, "There is no such " + what + ".");
    }

    /** Any other refusal, such as bad input, is an invalid request. */
    public static ErrorCode codeOf(Exception refusal) {
        return refusal instanceof RefusedException refused ? refused.code : ErrorCode.INVALID_REQUEST;
    }

    public ErrorCode code() {
        return code;
    }

    public @Nullable Duration retryAfter() {
        return retryAfter;
    }
}
