package dev.paymentagent.benchmark;

import dev.paymentagent.testing.TestDatabases.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;

/**
 * Runs the cases that {@code -Dbenchmark.cases} names, or all of them. A missed target is reported; a wrong reply or
 * books that disagree end the run with an error. docs/performance.md describes the method.
 */
public final class Benchmark {

    static final Path FOLDER = Path.of("target", "benchmark").toAbsolutePath();

    private interface Case {
        void measure(Report report) throws Exception;
    }

    private Benchmark() {}

    public static void main(String[] args) throws Exception {
        Map<String, Case> cases = new LinkedHashMap<>();
        cases.put("payments", BaselineCases::payments);
        cases.put("latency", BaselineCases::latency);
        cases.put("refusals", BaselineCases::refusals);
        cases.put("crowd", BaselineCases::crowd);
        cases.put("start-up", BaselineCases::startUp);
        cases.put("fairness", FairnessCases::measure);
        if (!System.getProperty("benchmark.released-jar", "").isBlank()) {
            cases.put("release-sqlite", report -> ReleaseCases.payments(report, Kind.SQLITE));
            cases.put("release-postgres", report -> ReleaseCases.payments(report, Kind.POSTGRES));
            cases.put("release-start-up", ReleaseCases::startUp);
            cases.put("release-statements", ReleaseCases::statements);
        }
        cases.put("sqlite", report -> StorageCases.commits(report, Kind.SQLITE));
        cases.put("postgres", report -> StorageCases.commits(report, Kind.POSTGRES));
        cases.put("sqlite-controls", report -> StorageCases.controls(report, Kind.SQLITE));
        cases.put("postgres-controls", report -> StorageCases.controls(report, Kind.POSTGRES));
        cases.put("growth", StorageCases::growth);
        cases.put("soak", Soak::measure);

        String given = System.getProperty("benchmark.cases", "");
        List<String> chosen = given.isBlank() ? List.copyOf(cases.keySet()) : List.of(given.split(","));
        require(cases.keySet().containsAll(chosen), "benchmark.cases takes any of " + String.join(",", cases.keySet()));

        LoggingSystem.get(Benchmark.class.getClassLoader()).setLogLevel(null, LogLevel.WARN);
        Files.createDirectories(FOLDER);
        Report report = new Report();
        for (String name : chosen) {
            System.out.println(name);
            cases.get(name).measure(report);
            Files.writeString(FOLDER.resolve("results.md"), report.toString());
        }
        System.out.printf(
                "%nJDK %s, %d cores%n%n%s",
                Runtime.version(), Runtime.getRuntime().availableProcessors(), report);
    }

    static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalStateException(otherwise);
        }
    }
}
