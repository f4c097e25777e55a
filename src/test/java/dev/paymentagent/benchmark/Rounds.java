package dev.paymentagent.benchmark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Contenders measured in turn, with the order reversed each round, so that drift in the machine favours none. */
final class Rounds {

    private final Map<Contender, List<Sample>> samples = new HashMap<>();

    Rounds(int count, Load load, Contender... contenders) throws Exception {
        List<Contender> order = new ArrayList<>(List.of(contenders));
        for (int round = 0; round < count; round++) {
            for (Contender contender : order) {
                samples.computeIfAbsent(contender, first -> new ArrayList<>()).add(contender.run(load));
            }
            Collections.reverse(order);
        }
    }

    Spread of(Contender contender, ToDoubleFunction<Sample> measure) {
        return new Spread(
                samples.get(contender).stream().map(measure::applyAsDouble).toList());
    }
}
