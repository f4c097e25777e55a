package dev.paymentagent.benchmark;

import java.io.IOException;
import java.time.Duration;

/** The service against the tutorial wiring. */
final class BaselineCases {

    private BaselineCases() {}

    static void payments(Report report) throws Exception {
        try (Rig rig = new Rig(256)) {
            Ours service = Ours.onStripe(rig);
            Contender ours = new Contender("ours", service::pay).warm(100);
            Contender baseline = new Contender("baseline", Tutorial.start(rig)::pay).warm(100);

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
            rig.profile("payments", service, ours, 32);

            rig.delay(300, 50);
            Rounds slow = new Rounds(3, new Load(4, 3), ours, baseline);
            Spread latency = slow.of(ours, Sample::medianMillis);
            report.atMost(0.65, "Median latency, ms", latency, slow.of(baseline, Sample::medianMillis));
            report.atMost(1.05, "Median latency against the waits, ms", latency, Spread.of(300 + 2 * 50));
        }
    }

    static void refusals(Report report) throws Exception {
        try (Rig rig = new Rig(256)) {
            Ours service = Ours.onStripe(rig);
            Tutorial tutorial = Tutorial.start(rig);
            Contender ours = new Contender("ours", service::refuse).warm(60);
            Contender baseline = new Contender("baseline", tutorial::refuse).warm(60);
            Contender echo = new Contender("echo", tutorial::echo).warm(20);

            Contender echoAs503 = new Contender("echo as a 503", tutorial::echoAs503).warm(10);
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
            rig.profile("refusals", service, ours, 32);
        }
    }

    static void crowd(Report report) throws Exception {
        try (Rig rig = new Rig(512)) {
            Ours service = Ours.onStripe(rig);
            Contender ours = new Contender("ours", service::pay).warm(90);
            Contender baseline = new Contender("baseline", Tutorial.start(rig)::pay).warm(20);

            rig.delay(1000, 0);
            Rounds rounds = Rounds.steady(3, new Load(1000, 6), ours, baseline);
            report.atLeast(
                    3,
                    "Payments a second, 1,000 clients",
                    rounds.of(ours, Sample::rate),
                    rounds.of(baseline, Sample::rate));
            rig.profile("crowd", service, ours, 1000);
        }
    }

    static void startUp(Report report) throws Exception {
        TutorialJar.path();
        Contender ours = new Contender("ours", load -> timeToReady(Ours::onStripe));
        Contender baseline = new Contender("baseline", load -> timeToReady(Tutorial::start));
        Rounds rounds = new Rounds(5, new Load(1, 0), ours, baseline);
        report.atMost(1.5, "Start-up, s", rounds.of(ours, Sample::seconds), rounds.of(baseline, Sample::seconds));
        report.note("First payment, ms", rounds.of(ours, Sample::medianMillis).median());
        report.note(
                "The baseline's first payment, ms",
                rounds.of(baseline, Sample::medianMillis).median());
    }

    private interface Starter {
        Server start(Rig rig) throws IOException;
    }

    private static Sample timeToReady(Starter starter) throws Exception {
        try (Rig rig = new Rig(256)) {
            long launched = System.nanoTime();
            Server server = starter.start(rig);
            double seconds = (System.nanoTime() - launched) / 1e9;
            Duration cpu = Load.cpu(server.handle());
            Sample first = server.pay(new Load(1, Duration.ofMillis(100)));
            return new Sample(1, seconds, first.medianMillis(), cpu, 0);
        }
    }
}
