package dev.paymentagent.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;

/** The baseline as a process. */
final class Tutorial extends Server {

    private static final String BREAKER = "resilience4j.circuitbreaker.instances.paymentService.";

    private Tutorial(Rig rig, Path jar) {
        super(
                rig,
                jar,
                List.of(
                        "spring.profiles.active=" + TutorialApplication.PROFILE,
                        "server.address=127.0.0.1",
                        "management.endpoints.web.exposure.include=health,circuitbreakers",
                        BREAKER + "sliding-window-size=3",
                        BREAKER + "failure-rate-threshold=100",
                        // The default gives up on a charge after 1 s, and costs a change of thread.
                        "spring.cloud.circuitbreaker.resilience4j.disable-thread-pool=true"));
    }

    static Tutorial start(Rig rig) throws IOException {
        return rig.started(new Tutorial(rig, TutorialJar.path()));
    }

    @Override
    Sample pay(Load load) throws Exception {
        Sample sample = post(load, "/payments", INSTRUCTION, says(TutorialApplication.PAID));
        Benchmark.require(
                rig.stripe.takeCharges().size() == sample.count(), "The baseline's replies and Stripe disagree");
        return sample;
    }

    @Override
    Sample refuse(Load load) throws Exception {
        return withCircuitOpen(() -> post(load, "/payments", INSTRUCTION, says(TutorialApplication.UNAVAILABLE)));
    }

    Sample echo(Load load) throws Exception {
        return post(load, "/echo", INSTRUCTION, says(INSTRUCTION));
    }

    Sample echoAs503(Load load) throws Exception {
        return post(load, "/unavailable", INSTRUCTION, reply -> reply.status() == 503);
    }

    private static Predicate<Message> says(String text) {
        return reply -> reply.status() == 200 && reply.body().equals(text);
    }
}
