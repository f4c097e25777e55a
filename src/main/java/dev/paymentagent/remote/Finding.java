package dev.paymentagent.remote;

/**
 * One line of the {@code check} command's report.
 *
 * @param text what was found and, unless all is well, what to do about it
 */
public record Finding(Result result, String subject, String text) {

    public enum Result {
        OK,
        /** It could not be checked, or it works but needs attention. */
        WARN,
        FAIL
    }

    public static Finding ok(String subject, String text) {
        return new Finding(Result.OK, subject, text);
    }

    public static Finding warn(String subject, String text) {
        return new Finding(Result.WARN, subject, text);
    }

    public static Finding fail(String subject, String text) {
        return new Finding(Result.FAIL, subject, text);
    }
}
