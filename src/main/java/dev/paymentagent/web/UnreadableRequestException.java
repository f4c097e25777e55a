package dev.paymentagent.web;

import dev.paymentagent.payment.ErrorCode;

/** The body or the idempotency key could not be read at all. A body that is JSON but has a bad field is not this case. */
public class UnreadableRequestException extends RuntimeException {

    private final ErrorCode code;

    public UnreadableRequestException(ErrorCode code, String detail) {
        super(detail, null, false, false);
        this.code = code;
    }

    public static UnreadableRequestException tooLarge(int maxBytes) {
        return new UnreadableRequestException(
                ErrorCode.TOO_LARGE, "The body must be at most " + maxBytes / 1024 + " KB.");
    }

    public static UnreadableRequestException invalid(String detail) {
        return new UnreadableRequestException(ErrorCode.INVALID_REQUEST, detail);
    }

    ErrorCode code() {
        return code;
    }
}
