package dev.paymentagent.run;

/** Turns a request away before it has a run. The message is fit to show to the sender. */
public class RefusedException extends RuntimeException {

    private final Code code;

    public RefusedException(Code code, String detail) {
        super(detail, null, false, false);
        this.code = code;
    }

    public static RefusedException notFound(String what) {
        return new RefusedException(Code.NOT_FOUND, "There is no such " + what + ".");
    }

    public Code code() {
        return code;
    }
}
