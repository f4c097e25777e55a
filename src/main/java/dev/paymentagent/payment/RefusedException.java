package dev.paymentagent.payment;

/** Refuses a request before it has a run. The message is safe to show to the caller. */
public class RefusedException extends RuntimeException {

    private final ErrorCode code;

    public RefusedException(ErrorCode code, String detail) {
        super(detail, null, false, false);
        this.code = code;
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
}
