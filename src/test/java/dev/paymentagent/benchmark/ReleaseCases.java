package dev.paymentagent.benchmark;

import dev.paymentagent.json.EnumNames;
import dev.paymentagent.testing.TestDatabases;
import java.nio.file.Path;
import java.util.List;
import org.springframework.util.StringUtils;

/** The service against the jar of an earlier release. */
final class ReleaseCases {
    private static final String STATEMENT = "Executing prepared SQL statement";
    private static final String LOG_STATEMENTS = "logging.level.org.springframework.jdbc.core.JdbcTemplate=debug";
    private static final int IDLE_SECONDS = 10;

    private ReleaseCases() {}

    static void payments(Report report, TestDatabases.Kind kind) throws Exception {
        try (BenchmarkEnvironment environment = new BenchmarkEnvironment(256)) {
            Variant ours = new Variant(
                            "ours",
                            ServiceUnderTest.onStripe(environment, ServiceUnderTest.JAR, StorageCases.durable(kind))
                                    ::pay)
                    .warm(100);
            Variant release = new Variant(
                            "release",
                            ServiceUnderTest.onStripe(environment, released(), StorageCases.durable(kind))::pay)
                    .warm(100);
            Rounds rounds = Rounds.steady(5, new Load(32, 3), ours, release);
            report.atLeast(
                    1.4,
                    "Payments a second against the release, " + EnumNames.of(kind),
                    rounds.of(ours, Sample::rate),
                    rounds.of(release, Sample::rate));
            report.note(
                    "CPU for a payment, ms",
                    rounds.of(ours, Sample::cpuMillisEach).median());
            report.note(
                    "The release's CPU for a payment, ms",
                    rounds.of(release, Sample::cpuMillisEach).median());
        }
    }

    static void startUp(Report report) throws Exception {
        Variant ours = new Variant("ours", load -> BaselineCases.timeToReady(ServiceUnderTest::onStripe));
        Variant release = new Variant(
                "release",
                load -> BaselineCases.timeToReady(environment ->
                        ServiceUnderTest.onStripe(environment, released(), TestDatabases.newSqliteUrl())));
        Rounds rounds = new Rounds(5, new Load(1, 0), ours, release);
        report.atMost(
                0.75,
                "Start-up of the plain jar against the release, s",
                rounds.of(ours, Sample::seconds),
                rounds.of(release, Sample::seconds));
        report.note(
                "The first payment after it, ms",
                rounds.of(ours, Sample::medianMillis).median());
    }

    /** Counts what Spring's JDBC log shows on SQLite. That leaves out the statements that begin and end transactions. */
    static void statements(Report report) throws Exception {
        for (Path jar : List.of(ServiceUnderTest.JAR, released())) {
            String whose = jar.equals(ServiceUnderTest.JAR) ? "Our" : "The release's";
            try (BenchmarkEnvironment environment = new BenchmarkEnvironment(256)) {
                ServiceUnderTest idle =
                        ServiceUnderTest.onStripe(environment, jar, TestDatabases.newSqliteUrl(), LOG_STATEMENTS);
                Thread.sleep(3000);
                int before = statementsOf(idle);
                Thread.sleep(IDLE_SECONDS * 1000);
                report.note(
                        whose + " queries a second when idle", (statementsOf(idle) - before) / (double) IDLE_SECONDS);
                ServiceUnderTest paying = ServiceUnderTest.onStripe(
                        environment,
                        jar,
                        TestDatabases.newSqliteUrl(),
                        LOG_STATEMENTS,
                        "payments.workers.enabled=false");
                paying.pay(new Load(1, 1));
                before = statementsOf(paying);
                long payments = paying.pay(new Load(1, 2)).count();
                report.note(whose + " statements for a payment", (statementsOf(paying) - before) / (double) payments);
            }
        }
    }

    private static int statementsOf(Server server) {
        return StringUtils.countOccurrencesOf(server.process.log(), STATEMENT);
    }

    private static Path released() {
        return Path.of(System.getProperty("benchmark.released-jar")).toAbsolutePath();
    }
}
