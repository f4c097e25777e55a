package dev.paymentagent.benchmark;

import dev.paymentagent.json.EnumNames;
import dev.paymentagent.testing.TestDatabases;
import dev.paymentagent.testing.TestDatabases.Kind;

/** JSON payments on the sandbox, where the database is nearly all of the work. */
final class StorageCases {

    private StorageCases() {}

    static void commits(Report report, Kind kind) throws Exception {
        try (BenchmarkEnvironment environment = new BenchmarkEnvironment(256);
                TestDatabases.Store bareStore = TestDatabases.open(durable(kind))) {
            String url = durable(kind);
            ServiceUnderTest service = ServiceUnderTest.onSandbox(environment, ServiceUnderTest.JAR, url);
            Variant ours = new Variant("ours", service::payJson).warm(50);
            Variant bare = new Variant("bare commits", new BareCommits(url, bareStore)::run).warm(20);

            Rounds rounds = Rounds.steady(5, new Load(32, 3), ours, bare);
            report.atLeast(
                    0.5,
                    "JSON payments a second, " + EnumNames.of(kind),
                    rounds.of(ours, Sample::rate),
                    rounds.of(bare, Sample::rate));
            environment.profile(EnumNames.of(kind), service, ours, 32);
        }
    }

    static void controls(Report report, Kind kind) throws Exception {
        try (BenchmarkEnvironment environment = new BenchmarkEnvironment(256)) {
            ServiceUnderTest controlled = ServiceUnderTest.withDuplicateWindow(environment, durable(kind));
            controlled.addBudgets();
            Variant with = new Variant("with controls", controlled::payDifferentAmounts).warm(60);
            Variant without = new Variant(
                            "without",
                            ServiceUnderTest.onSandbox(environment, ServiceUnderTest.JAR, durable(kind))
                                    ::payDifferentAmounts)
                    .warm(60);
            Rounds rounds = Rounds.steady(5, new Load(32, 3), with, without);
            report.atLeast(
                    0.85,
                    "Payments a second under three budgets and a duplicate window, " + EnumNames.of(kind),
                    rounds.of(with, Sample::rate),
                    rounds.of(without, Sample::rate));
            environment.profile("controls-" + EnumNames.of(kind), controlled, with, 32);
        }
    }

    static void growth(Report report) throws Exception {
        try (BenchmarkEnvironment environment = new BenchmarkEnvironment(256)) {
            History small = new History(environment, 100_000);
            History large = new History(environment, 1_000_000);
            compare(report, "Fetching", small::fetch, large::fetch);
            environment.profile("fetch", large.service, new Variant("profiled", large::fetch), 1);
            compare(report, "Listing", small::list, large::list);
            small.service.addBudgets();
            long started = System.nanoTime();
            large.service.addBudgets();
            report.note("Saving a budget among 1,000,000, ms", (System.nanoTime() - started) / 3e6);
            compare(report, "Paying under three budgets", small::pay, large::pay);
        }
    }

    private static void compare(Report report, String name, Variant.Runner few, Variant.Runner many) throws Exception {
        Variant small = new Variant(name + " among 100,000", few);
        Variant large = new Variant(name + " among 1,000,000", many);
        // The warm-up is short, because a long one would double the smaller database.
        new Rounds(4, new Load(4, 4), large, small);
        Rounds rounds = Rounds.steady(7, new Load(1, 1), large, small);
        report.atMost(
                1.2,
                name + " among 1,000,000 against 100,000, ms",
                rounds.of(large, Sample::medianMillis),
                rounds.of(small, Sample::medianMillis));
    }

    static String durable(Kind kind) {
        return kind == Kind.SQLITE ? TestDatabases.newSqliteUrl() : TestDatabases.newDurablePostgresUrl();
    }
}
