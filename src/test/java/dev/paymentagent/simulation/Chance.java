package dev.paymentagent.simulation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** The one source of randomness in a simulation. It also keeps the trace that is printed when a seed fails. */
final class Chance {

    final Random random;
    final List<String> trace = new ArrayList<>();
    final Map<String, Long> counts = new TreeMap<>();
    private final Map<String, Integer> severities = new HashMap<>();
    private boolean healthy;

    Chance(long seed) {
        // The first numbers of neighbouring seeds are alike unless the seed is mixed.
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    boolean percent(int percentage) {
        return random.nextInt(100) < percentage;
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Each seed has each kind of fault never, sometimes or often, so that no kind always hides another. */
    boolean fault(String kind, int perThousand) {
        int severity = severities.computeIfAbsent(kind, unused -> oneOf(List.of(0, 1, 1, 3)));
        boolean strikes = !healthy && random.nextInt(1000) < perThousand * severity;
        if (strikes) {
            count(kind);
            note("  fault: " + kind);
        }
        return strikes;
    }

    void stopFaults() {
        healthy = true;
        note("the faults stop");
    }

    void count(String what) {
        counts.merge(what, 1L, Long::sum);
    }

    void note(String line) {
        trace.add(line);
    }
}
