package dev.paymentagent.decision;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.caller.ToolCall;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a model said, or why it said nothing.
 *
 * @param usage null if the server reported none, or only part of it
 * @param truncated whether the server says that it stopped at the token limit
 * @param reasoning what a thinking model thought first, which some servers want back on the next turn
 */
public record ModelReply(
        String text,
        List<ToolCall> calls,
        @Nullable Usage usage,
        boolean truncated,
        @Nullable Failure failure,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String reasoning) {

    public static final ModelReply CIRCUIT_OPEN = failed(Cause.CIRCUIT_OPEN, "The model's circuit is open.");

    public ModelReply(
            String text, List<ToolCall> calls, @Nullable Usage usage, boolean truncated, @Nullable Failure failure) {
        this(text, calls, usage, truncated, failure, null);
    }

    public record Usage(long inputTokens, long outputTokens) {}

    /** {@code detail} suggests a remedy where one is known. It never quotes the server. */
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
        /** The server rejects the request, for example because the model is retired. This counts as an outage. */
        MISCONFIGURED,
        /** The model or a content filter refused the text. The model counts as healthy, and no other is tried. */
        FILTERED
    }

    public static ModelReply failed(Cause cause, String detail) {
        return new ModelReply("", List.of(), null, false, new Failure(cause, detail, null));
    }

    public boolean failedWith(Cause cause) {
        return failure != null && failure.cause() == cause;
    }

    public boolean healthy() {
        return failure == null || failedWith(Cause.FILTERED);
    }

    /** Whether the token limit was reached before the model had finished thinking. Some servers hide the thoughts. */
    boolean cutOffWhileThinking() {
        return truncated
                && calls.isEmpty()
                && (reasoning != null || text.isBlank() || text.stripLeading().startsWith("<think>"));
    }
}
