package dev.paymentagent.agent.api;

import java.time.Duration;
import java.util.List;

/**
 * One request to a model.
 *
 * @param circuit {@code chatModel} or {@code fallbackModel}, which also picks the server
 * @param tools empty for the pre-flight verifier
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
        Duration timeout)
        implements Query<ModelReply> {

    @Override
    public String eventType() {
        return "model_call";
    }

    @Override
    public Class<ModelReply> answerType() {
        return ModelReply.class;
    }
}
