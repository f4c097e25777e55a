package dev.paymentagent.benchmark;

import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.TestService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;

/** What a quiet caller feels while another keeps the service full. */
final class FairnessCases {
    private static final String STEPS = IntStream.range(0, 5)
            .mapToObj(n -> "{\"id\": \"s" + n + "\", \"instruction\": \"Process payment of $50\"}")
            .collect(joining(",", "{\"steps\": [", "]}"));

    private FairnessCases() {}

    static void measure(Report report) throws Exception {
        try (BenchmarkEnvironment environment = new BenchmarkEnvironment(512)) {
            ServiceUnderTest service = ServiceUnderTest.onStripe(
                    environment, TestService.all(TestService.caller("quiet", "client"), new String[] {
                        "payments.callers.quiet.customer=cus_2", "payments.callers.quiet.payment-method=pm_2"
                    }));
            Client quiet = service.process.client().as("quiet-key");
            new Variant("warm-up", service::pay).warm(60);
            payments(report, service, quiet);
            environment.delay(200, 20);
            Spread idle = times(3, () -> finishWorkflow(quiet));
            IntStream.range(0, 300).forEach(n -> withNewKey(service.client()).post("/workflows", STEPS));
            report.atMost(
                    5,
                    "A quiet caller's workflow behind 300, against idle, ms",
                    times(3, () -> finishWorkflow(quiet)),
                    idle);
        }
    }

    private static void payments(Report report, ServiceUnderTest service, Client quiet) throws Exception {
        Runnable pay = () -> Benchmark.require(
                withNewKey(quiet).post("/payments", Server.INSTRUCTION).status() == 201,
                "The quiet caller was refused");
        times(20, pay);
        Spread idle = Spread.of(times(40, pay).median());
        FutureTask<Sample> crowd = new FutureTask<>(
                () -> service.post(new Load(300, 15), "/payments", Server.INSTRUCTION, reply -> reply.status() == 201));
        new Thread(crowd).start();
        Thread.sleep(2000);
        List<Double> busy = new ArrayList<>();
        while (!crowd.isDone()) {
            busy.addAll(times(1, pay).values());
        }
        report.atMost(3, "A quiet caller's payment beside 300 clients, against idle, ms", new Spread(busy), idle);
        report.note("The quiet caller's slowest payment beside them, ms", Collections.max(busy));
        report.note("Payments a second of those 300 clients", crowd.get().rate());
    }

    private static void finishWorkflow(Client caller) {
        String path =
                "/workflows/" + withNewKey(caller).post("/workflows", STEPS).at("id");
        await().pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofMinutes(1))
                .until(() -> caller.get(path).at("status").equals("succeeded"));
    }

    private static Spread times(int count, Runnable work) throws InterruptedException {
        List<Double> millis = new ArrayList<>();
        for (int done = 0; done < count; done++) {
            Thread.sleep(100);
            long started = System.nanoTime();
            work.run();
            millis.add((System.nanoTime() - started) / 1e6);
        }
        return new Spread(millis);
    }

    private static Client withNewKey(Client caller) {
        return caller.key(UUID.randomUUID().toString());
    }
}
