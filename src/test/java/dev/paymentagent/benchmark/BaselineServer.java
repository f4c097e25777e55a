package dev.paymentagent.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;

/** The baseline as a process. */
final class BaselineServer extends Server {

    private static final String BREAKER = "resilience4j.circuitbreaker.instances.paymentService.";

    private BaselineServer(BenchmarkEnvironment environment, Path jar, String... more) {
        super(
                environment,
                jar,
                List.of(),
                List.of(
                        "spring.profiles.active=" + BaselineApplication.PROFILE,
                        "server.address=127.0.0.1",
                        "management.endpoints.web.exposure.include=health,circuitbreakers",
                        BREAKER + "sliding-window-size=3",
                        BREAKER + "failure-rate-threshold=100",
                        // The default time limiter gives up on a charge after 1 s, and runs it on another thread.
                        "spring.cloud.circuitbreaker.resilience4j.disable-thread-pool=true"),
                more);
    }

    static BaselineServer start(BenchmarkEnvironment environment, String... more) throws IOException {
        return environment.started(new BaselineServer(environment, BaselineJar.path(), more));
    }

    @Override
    Sample pay(Load load) throws Exception {
        Sample sample = post(load, "/payments", INSTRUCTION, says(BaselineApplication.PAID));
        Benchmark.require(
                environment.stripe.takeCharges().size() == sample.count(),
                "The baseline's replies and Stripe disagree");
        return sample;
    }

    @Override
    Sample refuse(Load load) throws Exception {
        return withCircuitOpen(() -> post(load, "/payments", INSTRUCTION, says(BaselineApplication.UNAVAILABLE)));
    }

    private static Predicate<Message> says(String text) {
        return reply -> reply.status() == 200 && reply.body().equals(text);
    }
}
