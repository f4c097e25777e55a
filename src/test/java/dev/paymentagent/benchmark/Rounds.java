package dev.paymentagent.benchmark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Contenders measured in turn, with the order reversed each round, so that drift in the machine favours none. */
final class Rounds {

    private static final double STEADY_GAIN = 1.05;
    private static final int MAX_SETS = 6;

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

    /** Repeats the whole set until nobody's rate gains 5% on the set before. The earlier sets count as warm-up. */
    static Rounds steady(int count, Load load, Contender... contenders) throws Exception {
        Rounds latest = new Rounds(count, load, contenders);
        for (int set = 2; set <= MAX_SETS; set++) {
            Rounds before = latest;
            latest = new Rounds(count, load, contenders);
            if (!latest.gainsOn(before)) {
                System.out.println("  steady in set " + set);
                return latest;
            }
        }
        System.out.println("  NOT steady after " + MAX_SETS + " sets");
        return latest;
    }

    Spread of(Contender contender, ToDoubleFunction<Sample> measure) {
        return new Spread(
                samples.get(contender).stream().map(measure::applyAsDouble).toList());
    }

    private boolean gainsOn(Rounds before) {
        return samples.keySet().stream().anyMatch(contender -> rate(contender) > before.rate(contender) * STEADY_GAIN);
    }

    private double rate(Contender contender) {
        return of(contender, Sample::rate).median();
    }
}
