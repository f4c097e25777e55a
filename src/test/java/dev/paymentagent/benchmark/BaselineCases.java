package dev.paymentagent.benchmark;

import java.io.IOException;
import java.time.Duration;

/** The service against the tutorial wiring. */
final class BaselineCases {

    private BaselineCases() {}

    static void payments(Report report) throws Exception {
        try (BenchmarkEnvironment environment = new BenchmarkEnvironment(256)) {
            ServiceUnderTest service = ServiceUnderTest.onStripe(environment);
            Variant ours = new Variant("ours", service::pay).warm(100);
            Variant baseline = new Variant("baseline", BaselineServer.start(environment)::pay).warm(100);

            Rounds busy = Rounds.steady(5, new Load(32, 4), ours, baseline);
            report.exactly(
                    1,
                    "Model calls a payment",
                    busy.of(ours, Sample::modelCallsEach),
                    busy.of(baseline, Sample::modelCallsEach));
            report.atLeast(
                    1, "Payments a second, no delays", busy.of(ours, Sample::rate), busy.of(baseline, Sample::rate));
            report.note(
                    "CPU for a payment, ms",
                    busy.of(ours, Sample::cpuMillisEach).median());
            report.note(
                    "The baseline's CPU for a payment, ms",
                    busy.of(baseline, Sample::cpuMillisEach).median());
            environment.profile("payments", service, ours, 32);

            environment.delay(300, 50);
            Rounds slow = new Rounds(3, new Load(4, 3), ours, baseline);
            Spread latency = slow.of(ours, Sample::medianMillis);
            report.atMost(0.65, "Median latency, ms", latency, slow.of(baseline, Sample::medianMillis));
            report.atMost(1.05, "Median latency against the waits, ms", latency, Spread.of(300 + 2 * 50));
        }
    }

    static void refusals(Report report) throws Exception {
        try (BenchmarkEnvironment environment = new BenchmarkEnvironment(256)) {
            ServiceUnderTest service = ServiceUnderTest.onStripe(environment);
            BaselineServer tutorial = BaselineServer.start(environment);
            Variant ours = new Variant("ours", service::refuse).warm(60);
            Variant baseline = new Variant("baseline", tutorial::refuse).warm(60);
            Variant echo = new Variant("echo", tutorial::echo).warm(20);

            Variant echoAs503 = new Variant("echo as a 503", tutorial::echoAs503).warm(10);
            Rounds rounds = Rounds.steady(5, new Load(32, 2), ours, baseline, echo, echoAs503);
            report.exactly(
                    0,
                    "Model calls a refusal",
                    rounds.of(ours, Sample::modelCallsEach),
                    rounds.of(baseline, Sample::modelCallsEach));
            Spread rate = rounds.of(ours, Sample::rate);
            report.atLeast(5, "Refusals a second", rate, rounds.of(baseline, Sample::rate));
            report.atLeast(0.4, "Refusals a second against an echo", rate, rounds.of(echo, Sample::rate));
            report.note(
                    "Echoes a second with status 503",
                    rounds.of(echoAs503, Sample::rate).median());
            report.note("Share of refusals recorded, warm-up included", service.shareOfRefusalsRecorded());
            environment.profile("refusals", service, ours, 32);
        }
    }

    static void crowd(Report report) throws Exception {
        try (BenchmarkEnvironment environment = new BenchmarkEnvironment(512)) {
            ServiceUnderTest service = ServiceUnderTest.onStripe(environment);
            Variant ours = new Variant("ours", service::pay).warm(90);
            Variant baseline = new Variant("baseline", BaselineServer.start(environment)::pay).warm(20);

            environment.delay(1000, 0);
            Rounds rounds = Rounds.steady(3, new Load(1000, 6), ours, baseline);
            report.atLeast(
                    3,
                    "Payments a second, 1,000 clients",
                    rounds.of(ours, Sample::rate),
                    rounds.of(baseline, Sample::rate));
            environment.profile("crowd", service, ours, 1000);
        }
    }

    static void startUp(Report report) throws Exception {
        BaselineJar.path();
        Variant ours = new Variant("ours", load -> timeToReady(ServiceUnderTest::onStripe));
        Variant baseline = new Variant("baseline", load -> timeToReady(BaselineServer::start));
        Rounds rounds = new Rounds(5, new Load(1, 0), ours, baseline);
        report.atMost(1.5, "Start-up, s", rounds.of(ours, Sample::seconds), rounds.of(baseline, Sample::seconds));
        report.note("First payment, ms", rounds.of(ours, Sample::medianMillis).median());
        report.note(
                "The baseline's first payment, ms",
                rounds.of(baseline, Sample::medianMillis).median());
    }

    private interface Starter {
        Server start(BenchmarkEnvironment environment) throws IOException;
    }

    private static Sample timeToReady(Starter starter) throws Exception {
        try (BenchmarkEnvironment environment = new BenchmarkEnvironment(256)) {
            long launched = System.nanoTime();
            Server server = starter.start(environment);
            double seconds = (System.nanoTime() - launched) / 1e9;
            Duration cpu = Load.cpu(server.handle());
            Sample first = server.pay(new Load(1, Duration.ofMillis(100)));
            return new Sample(1, seconds, first.medianMillis(), cpu, 0);
        }
    }
}
