package dev.paymentagent.benchmark;

/** One of the things that a case compares. */
record Variant(String name, Runner runner) {

    private static final int SLICE_SECONDS = 10;

    interface Runner {
        Sample run(Load load) throws Exception;
    }

    Sample run(Load load) throws Exception {
        Sample sample = runner.run(load);
        System.out.println("  " + name + ": " + sample);
        return sample;
    }

    /** Under full load the JIT compiler gets almost no CPU, so the first work comes from few clients. */
    Variant warm(int seconds) throws Exception {
        for (int spent = 0; spent < Integer.getInteger("benchmark.warm-up", seconds); spent += SLICE_SECONDS) {
            runner.run(new Load(4, SLICE_SECONDS));
        }
        return this;
    }
}
