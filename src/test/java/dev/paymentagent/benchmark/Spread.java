package dev.paymentagent.benchmark;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** One figure from each round. */
record Spread(List<Double> values) {

    static Spread of(double value) {
        return new Spread(List.of(value));
    }

    /** Each round's figure is divided by the other's from the same round. */
    Spread over(Spread other) {
        return new Spread(IntStream.range(0, values.size())
                .mapToObj(round -> values.get(round) / other.values.get(round % other.values.size()))
                .toList());
    }

    double median() {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    /** The median, then the least and the greatest. */
    @Override
    public String toString() {
        return "%s (%s to %s)".formatted(text(median()), text(Collections.min(values)), text(Collections.max(values)));
    }

    static String text(double value) {
        return String.format(Locale.ROOT, value >= 100 ? "%,.0f" : "%.2f", value);
    }
}
