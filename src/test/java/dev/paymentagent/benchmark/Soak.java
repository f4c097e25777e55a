package dev.paymentagent.benchmark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Ten minutes of payments and refusals, with the live heap measured after a full collection each minute. */
final class Soak {

    private static final int MINUTES = 10;
    private static final Pattern LIVE_BYTES = Pattern.compile("(?m)^Total\\s+\\d+\\s+(\\d+)");

    private Soak() {}

    static void measure(Report report) throws Exception {
        try (BenchmarkEnvironment environment = new BenchmarkEnvironment(256)) {
            ServiceUnderTest service = ServiceUnderTest.onStripe(environment);
            environment.delay(200, 20);
            List<Double> megabytes = new ArrayList<>();
            long payments = 0;
            long refusals = 0;
            for (int minute = 1; minute <= MINUTES; minute++) {
                refusals += service.refuse(new Load(2, 3)).count();
                payments += service.pay(new Load(32, 57)).count();
                Matcher live = LIVE_BYTES.matcher(environment.jcmd(service, "GC.class_histogram"));
                Benchmark.require(live.find(), "jcmd gave no total for the heap");
                megabytes.add(Double.parseDouble(live.group(1)) / (1 << 20));
                System.out.printf(
                        "  minute %d: %.1f MB live, after %d payments and %d refusals%n",
                        minute, megabytes.get(minute - 1), payments, refusals);
            }
            report.atMost(
                    1.05,
                    "Live heap at the end against its lowest, MB",
                    Spread.of(megabytes.get(MINUTES - 1)),
                    Spread.of(Collections.min(megabytes)));
        }
    }
}
