package dev.paymentagent.replay;

import dev.paymentagent.decision.ModelCall;
import dev.paymentagent.decision.ModelReply;
import dev.paymentagent.decision.Policy;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * The models that are configured now. They are the only live service that a replay can call.
 *
 * @param models in order of preference; empty means the rules reader
 * @param priced gives a model with its prices, from its circuit and its name
 */
public record LiveModel(
        List<Policy.Model> models,
        Function<ModelCall, ModelReply> client,
        BiFunction<String, String, Policy.Model> priced) {}
