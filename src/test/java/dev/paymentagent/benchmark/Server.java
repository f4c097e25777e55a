package dev.paymentagent.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.JarProcess;
import dev.paymentagent.testing.Response;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A jar under measurement, and the requests that both sides are sent. */
abstract class Server implements AutoCloseable {

    static final String API_KEY = "benchmark-key";
    static final String INSTRUCTION = "{\"instruction\":\"Process payment of $50\"}";

    private static final AtomicLong KEYS = new AtomicLong();

    final BenchmarkEnvironment environment;
    final JarProcess process;

    Server(BenchmarkEnvironment environment, Path jar, List<String> jvmOptions, List<String> settings, String... more) {
        this.environment = environment;
        List<String> all = new ArrayList<>(List.of(
                "spring.ai.openai.base-url=" + environment.model.url() + "/v1",
                "spring.ai.openai.api-key=unused",
                "payments.stripe.base-url=" + environment.stripe.url(),
                "payments.stripe.api-key=" + FakeStripe.API_KEY));
        all.addAll(settings);
        all.addAll(List.of(more));
        process = JarProcess.launch(
                jar,
                Stream.concat(environment.jvmOptions.stream(), jvmOptions.stream())
                        .toList(),
                all.toArray(String[]::new));
    }

    /** Sends instructions, and checks the replies against the books. */
    abstract Sample pay(Load load) throws Exception;

    /** Sends instructions while the circuit is open, and checks that no money moved. */
    abstract Sample refuse(Load load) throws Exception;

    /** Runs the work with the payment circuit held open. */
    Sample withCircuitOpen(Callable<Sample> work) throws Exception {
        setCircuit("FORCE_OPEN");
        environment.stripe.takeCalls();
        Sample sample = work.call();
        Benchmark.require(environment.stripe.takeCalls() == 0, "Stripe was called while the circuit was open");
        setCircuit("CLOSE");
        return sample;
    }

    Sample post(Load load, String path, String json, Predicate<Message> expected) throws Exception {
        return post(load, path, () -> json, expected);
    }

    Sample post(Load load, String path, Supplier<String> json, Predicate<Message> expected) throws Exception {
        String head = head("POST " + path) + "\r\nIdempotency-Key: key-";
        return send(load, 1, () -> Message.write(head + KEYS.incrementAndGet(), json.get()), expected);
    }

    /** Times each series of {@code together} requests as one. */
    Sample get(Load load, int together, Supplier<String> path) throws Exception {
        Supplier<byte[]> request = () -> (head("GET " + path.get()) + "\r\n\r\n").getBytes(UTF_8);
        return send(load, together, request, reply -> reply.status() == 200);
    }

    Client client() {
        return process.client().as(API_KEY);
    }

    ProcessHandle handle() {
        return ProcessHandle.of(process.pid()).orElseThrow();
    }

    @Override
    public void close() {
        process.close();
    }

    private Sample send(Load load, int together, Supplier<byte[]> request, Predicate<Message> expected)
            throws Exception {
        int port = URI.create(client().baseUrl()).getPort();
        environment.model.takeCalls();
        try {
            return load.run(handle(), () -> new HttpWork(port, together, request, expected))
                    .withModelCalls(environment.model.takeCalls());
        } catch (ExecutionException failed) {
            throw new IllegalStateException("The run failed. The server printed:\n" + process.log(), failed);
        }
    }

    private void setCircuit(String state) {
        Response reply =
                client().post("/actuator/circuitbreakers/paymentService", "{\"updateState\":\"" + state + "\"}");
        Benchmark.require(reply.status() == 200, "The circuit did not change: " + reply.body());
    }

    private static String head(String request) {
        return request + " HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer " + API_KEY;
    }
}
