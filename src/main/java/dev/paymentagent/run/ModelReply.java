package dev.paymentagent.run;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a model said, or why it said nothing.
 *
 * @param usage null if the server reported none, or only part of it
 * @param truncated whether the server says that it stopped at the token limit
 */
public record ModelReply(
        String text,
        List<ToolCall> calls,
        @Nullable Usage usage,
        boolean truncated,
        @Nullable Failure failure) {

    public record Usage(long inputTokens, long outputTokens) {}

    /** {@code detail} is in our own words and names a remedy where one is known. It never quotes the server. */
    public record Failure(
            Cause cause, String detail, @Nullable Duration retryAfter) {}

    public enum Cause {
        TIMEOUT,
        UNREACHABLE,
        SERVER_ERROR,
        MALFORMED,
        RATE_LIMITED,
        QUOTA,
        UNAUTHORIZED,
        /** Our circuit refused the call. */
        CIRCUIT_OPEN,
        /** The server rejects a setting of ours. It is healthy, and another model is no cure. */
        MISCONFIGURED,
        /** A content filter or the model refused. It is healthy, and we do not shop for another. */
        FILTERED
    }

    public static ModelReply failed(Cause cause, String detail) {
        return new ModelReply("", List.of(), null, false, new Failure(cause, detail, null));
    }

    public boolean healthy() {
        return failure == null || failure.cause() == Cause.MISCONFIGURED || failure.cause() == Cause.FILTERED;
    }
}
