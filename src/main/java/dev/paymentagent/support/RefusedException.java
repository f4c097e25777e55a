package dev.paymentagent.support;

/** Turns a request away before it has a run. The message is fit to show to the sender. */
public class RefusedException extends RuntimeException {

    private final ErrorCode code;

    public RefusedException(ErrorCode code, String detail) {
        super(detail, null, false, false);
        this.code = code;
    }

    public static RefusedException notFound(String what) {
        return new RefusedException(ErrorCode.NOT_FOUND, "There is no such " + what + ".");
    }

    public ErrorCode code() {
        return code;
    }
}
