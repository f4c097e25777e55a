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

    public ModelCall withMaxOutputTokens(int limit) {
        return new ModelCall(circuit, model, promptVersion, system, user, history, tools, limit, delay, timeout);
    }

    /** The same call, to be sent after a wait. The wait comes out of {@code timeAllowed}. */
    public ModelCall delayed(Duration wait, Duration timeAllowed) {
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
                timeAllowed.minus(wait));
    }
}
