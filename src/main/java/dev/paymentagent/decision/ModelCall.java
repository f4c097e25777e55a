package dev.paymentagent.decision;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.caller.Tool;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One request to a model.
 *
 * @param circuit {@code chatModel} or {@code fallbackModel}, which also picks the server
 * @param tools empty for a document, and for the pre-flight verifier
 * @param delay how long to wait before sending, after a server asked us to
 * @param timeout for the whole exchange, after the delay
 */
public record ModelCall(
        String circuit,
        String model,
        String promptVersion,
        String system,
        String user,
        List<Exchange> history,
        List<Tool> tools,
        int maxOutputTokens,
        Duration delay,
        Duration timeout,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Attachment attachment)
        implements Query<ModelReply> {

    /**
     * Stands for the request's document. Its text follows {@code user} when the call is sent, and is never recorded.
     *
     * @param length of the text, in bytes
     * @param replySchema the JSON Schema of the answer
     */
    public record Attachment(int length, String replySchema) {}

    public ModelCall(
            String circuit,
            String model,
            String promptVersion,
            String system,
            String user,
            List<Exchange> history,
            List<Tool> tools,
            int maxOutputTokens,
            Duration delay,
            Duration timeout) {
        this(circuit, model, promptVersion, system, user, history, tools, maxOutputTokens, delay, timeout, null);
    }

    ModelCall withMaxOutputTokens(int limit) {
        return new ModelCall(
                circuit, model, promptVersion, system, user, history, tools, limit, delay, timeout, attachment);
    }

    public ModelCall with(Attachment document) {
        return new ModelCall(
                circuit, model, promptVersion, system, user, history, tools, maxOutputTokens, delay, timeout, document);
    }

    public ModelCall followedBy(String text) {
        return new ModelCall(
                circuit,
                model,
                promptVersion,
                system,
                user + text,
                history,
                tools,
                maxOutputTokens,
                delay,
                timeout,
                attachment);
    }

    /** The same call, to be sent after a wait. The wait comes out of {@code timeAllowed}. */
    ModelCall delayed(Duration wait, Duration timeAllowed) {
        return new ModelCall(
                circuit,
                model,
                promptVersion,
                system,
                user,
                history,
                tools,
                maxOutputTokens,
                wait,
                timeAllowed.minus(wait),
                attachment);
    }
}
