package dev.paymentagent.benchmark;

import java.util.ArrayList;
import java.util.List;

/** One of the things that a case compares. */
record Contender(String name, Runner runner) {

    private static final int SLICE_SECONDS = 5;
    private static final int SLICES_COMPARED = 6;
    private static final double STEADY_GAIN = 1.03;
    private static final int MAX_WARM_UP_SECONDS = Integer.getInteger("benchmark.warm-up", 300);

    interface Runner {
        Sample run(Load load) throws Exception;
    }

    Sample run(Load load) throws Exception {
        Sample sample = runner.run(load);
        System.out.println("  " + name + ": " + sample);
        return sample;
    }

    /**
     * Runs until the last half minute gains less than 3% on the one before, or the time is spent. A shorter span takes
     * a lull for the end. Under full load the JIT compiler gets almost no CPU, so this uses few clients.
     */
    Contender warm() throws Exception {
        List<Long> rates = new ArrayList<>();
        while (!steady(rates) && rates.size() * SLICE_SECONDS < MAX_WARM_UP_SECONDS) {
            rates.add(Math.round(runner.run(new Load(4, SLICE_SECONDS)).rate()));
        }
        System.out.println("  " + name + (steady(rates) ? " is warm: " : " was still gaining: ") + rates);
        return this;
    }

    private static boolean steady(List<Long> rates) {
        int recent = rates.size() - SLICES_COMPARED;
        return recent >= SLICES_COMPARED && sum(rates, recent) < sum(rates, recent - SLICES_COMPARED) * STEADY_GAIN;
    }

    private static long sum(List<Long> rates, int from) {
        return rates.stream()
                .skip(from)
                .limit(SLICES_COMPARED)
                .mapToLong(rate -> rate)
                .sum();
    }
}
