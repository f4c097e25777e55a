package dev.paymentagent.benchmark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Variants measured in turn, with the order reversed each round, so that drift in the machine favours none. */
final class Rounds {

    private static final double STEADY_GAIN = 1.05;
    private static final int MAX_SETS = Integer.getInteger("benchmark.max-sets", 6);

    private final Map<Variant, List<Sample>> samples = new HashMap<>();

    Rounds(int count, Load load, Variant... variants) throws Exception {
        List<Variant> order = new ArrayList<>(List.of(variants));
        for (int round = 0; round < count; round++) {
            for (Variant variant : order) {
                samples.computeIfAbsent(variant, first -> new ArrayList<>()).add(variant.run(load));
            }
            Collections.reverse(order);
        }
    }

    /** Repeats the whole set until no rate is 5% higher than in the previous set. The earlier sets count as warm-up. */
    static Rounds steady(int count, Load load, Variant... variants) throws Exception {
        Rounds latest = new Rounds(count, load, variants);
        for (int set = 2; set <= MAX_SETS; set++) {
            Rounds before = latest;
            latest = new Rounds(count, load, variants);
            if (!latest.gainsOn(before)) {
                System.out.println("  steady in set " + set);
                return latest;
            }
        }
        System.out.println("  NOT steady after " + MAX_SETS + " sets");
        return latest;
    }

    Spread of(Variant variant, ToDoubleFunction<Sample> measure) {
        return new Spread(
                samples.get(variant).stream().map(measure::applyAsDouble).toList());
    }

    private boolean gainsOn(Rounds before) {
        return samples.keySet().stream().anyMatch(variant -> rate(variant) > before.rate(variant) * STEADY_GAIN);
    }

    private double rate(Variant variant) {
        return of(variant, Sample::rate).median();
    }
}
