package dev.paymentagent.benchmark;

import java.time.Duration;
import java.util.Locale;

/** What one run of a load measured. {@code cpu} is the measured process's alone. */
record Sample(long count, double seconds, double medianMillis, Duration cpu, long modelCalls) {

    double rate() {
        return count / seconds;
    }

    double modelCallsEach() {
        return (double) modelCalls / count;
    }

    double cpuMillisEach() {
        return cpu.toNanos() / 1e6 / count;
    }

    Sample withModelCalls(long calls) {
        return new Sample(count, seconds, medianMillis, cpu, calls);
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT, "%,.0f/s, median %.2f ms, %.3f ms of CPU each", rate(), medianMillis, cpuMillisEach());
    }
}
