package dev.paymentagent.replay;

import dev.paymentagent.run.CircuitSnapshot;
import dev.paymentagent.run.CircuitState;
import dev.paymentagent.run.ModelCall;
import dev.paymentagent.run.ModelReply;
import dev.paymentagent.run.Policy;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The models that are configured now: the one live thing that a replay can reach.
 *
 * @param models in order of preference; empty means the rules reader
 * @param priced gives a model with its prices, from its circuit and its name
 */
public record LiveModel(
        List<Policy.Model> models,
        Function<ModelCall, ModelReply> client,
        BiFunction<String, String, Policy.Model> priced) {

    /** A replay neither reads nor moves a live circuit, so what it may call always counts as closed. */
    static CircuitSnapshot closed(String circuit) {
        return new CircuitSnapshot(
                circuit, CircuitState.CLOSED, true, false, 0, 1, Duration.ZERO, Duration.ZERO, null, Instant.EPOCH);
    }

    boolean serves(String circuit) {
        return models.stream().anyMatch(model -> model.circuit().equals(circuit));
    }

    /** Why the model gave no answer. A refusal to read the text is an answer. */
    static ModelReply.@Nullable Failure outageIn(ModelReply reply) {
        ModelReply.Failure failure = reply.failure();
        return failure == null || failure.cause() == ModelReply.Cause.FILTERED ? null : failure;
    }
}
