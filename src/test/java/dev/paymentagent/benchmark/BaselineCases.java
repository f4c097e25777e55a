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

            Variant rulesFirst = new Variant(
                            "rules first",
                            ServiceUnderTest.onStripe(environment, "payments.agent.rules-first=true")::pay)
                    .warm(100);
            Rounds busy = Rounds.steady(5, new Load(32, 3), ours, rulesFirst, baseline);
            report.atLeast(
                    1,
                    "Payments a second, no delays, rules first",
                    busy.of(rulesFirst, Sample::rate),
                    busy.of(baseline, Sample::rate));
            report.note(
                    "CPU for a payment with rules first, ms",
                    busy.of(rulesFirst, Sample::cpuMillisEach).median());

            report.exactly(
                    1,
                    "Model calls a payment",
                    busy.of(ours, Sample::modelCallsEach),
                    busy.of(baseline, Sample::modelCallsEach));
            report.atLeast(
                    0.8, "Payments a second, no delays", busy.of(ours, Sample::rate), busy.of(baseline, Sample::rate));
            report.note(
                    "CPU for a payment, ms",
                    busy.of(ours, Sample::cpuMillisEach).median());
            report.note(
                    "The baseline's CPU for a payment, ms",
                    busy.of(baseline, Sample::cpuMillisEach).median());
            environment.profile("payments", service, ours, 32);
        }
    }

    static void latency(Report report) throws Exception {
        try (BenchmarkEnvironment environment = new BenchmarkEnvironment(256)) {
            ServiceUnderTest service = ServiceUnderTest.onStripe(environment);
            Variant ours = new Variant("ours", service::pay).warm(20);
            Variant rulesFirst = new Variant(
                            "rules first",
                            ServiceUnderTest.onStripe(environment, "payments.agent.rules-first=true")::pay)
                    .warm(20);
            Variant baseline = new Variant("baseline", BaselineServer.start(environment)::pay).warm(20);
            report.atMost(
                    1,
                    "Bytes stored for a payment, against 4 KB",
                    Spread.of(service.bytesForEachPayment()),
                    Spread.of(4000));
            environment.delay(300, 50);
            Rounds slow = new Rounds(3, new Load(4, 2), ours, rulesFirst, baseline);
            report.atMost(
                    0.2,
                    "Median latency with rules first, ms",
                    slow.of(rulesFirst, Sample::medianMillis),
                    slow.of(baseline, Sample::medianMillis));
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
            Rounds rounds = Rounds.steady(5, new Load(32, 2), ours, baseline);
            report.exactly(
                    0,
                    "Model calls a refusal",
                    rounds.of(ours, Sample::modelCallsEach),
                    rounds.of(baseline, Sample::modelCallsEach));
            Spread rate = rounds.of(ours, Sample::rate);
            report.atLeast(2, "Refusals a second", rate, rounds.of(baseline, Sample::rate));
            environment.profile("refusals", service, ours, 32);
        }
    }

    static void crowd(Report report) throws Exception {
        try (BenchmarkEnvironment environment = new BenchmarkEnvironment(512)) {
            ServiceUnderTest service = ServiceUnderTest.onStripe(environment);
            Variant ours = new Variant("ours", service::pay).warm(90);
            Variant baseline = new Variant("baseline", BaselineServer.start(environment)::pay).warm(20);

            Variant roomy = new Variant(
                            "baseline with threads to spare",
                            BaselineServer.start(
                                            environment,
                                            "server.tomcat.threads.max=1600",
                                            "server.tomcat.accept-count=2048")::pay)
                    .warm(90);
            environment.delay(1000, 0);
            Rounds rounds = Rounds.steady(3, new Load(1000, 6), ours, roomy);
            report.atLeast(
                    1,
                    "Payments a second, 1,000 clients, against threads to spare",
                    rounds.of(ours, Sample::rate),
                    rounds.of(roomy, Sample::rate));
            // The threads bound this baseline, so one run shows its rate.
            report.atLeast(
                    3,
                    "Payments a second, 1,000 clients",
                    rounds.of(ours, Sample::rate),
                    Spread.of(baseline.run(new Load(1000, 6)).rate()));
            environment.profile("crowd", service, ours, 1000);
        }
    }

    static void startUp(Report report) throws Exception {
        BaselineJar.path();
        ImageLayout image = ImageLayout.build();
        Variant ours =
                new Variant("ours", load -> timeToReady(environment -> ServiceUnderTest.asInImage(environment, image)));
        Variant baseline = new Variant("baseline", load -> timeToReady(BaselineServer::start));
        Rounds rounds = new Rounds(5, new Load(1, 0), ours, baseline);
        report.atMost(0.7, "Start-up, s", rounds.of(ours, Sample::seconds), rounds.of(baseline, Sample::seconds));
        report.atMost(
                0.3,
                "First payment, ms",
                rounds.of(ours, Sample::medianMillis),
                rounds.of(baseline, Sample::medianMillis));
    }

    interface Starter {
        Server start(BenchmarkEnvironment environment) throws IOException;
    }

    static Sample timeToReady(Starter starter) throws Exception {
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
