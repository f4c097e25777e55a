package dev.paymentagent.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The stubs and servers of one case. Every server gets the same JDK and the same options. */
final class BenchmarkEnvironment implements AutoCloseable {

    private static final boolean PROFILING = Boolean.getBoolean("benchmark.profile");

    final ModelStub model = new ModelStub();
    final StripeStub stripe = new StripeStub();
    final List<String> jvmOptions;

    private final List<Server> servers = new ArrayList<>();

    BenchmarkEnvironment(int heapMegabytes) throws IOException {
        jvmOptions = new ArrayList<>(List.of("-Xmx" + heapMegabytes + "m", "-XX:+ExitOnOutOfMemoryError"));
        if (PROFILING) {
            // Starting the first recording later would make the JVM discard its compiled code.
            jvmOptions.add("-XX:StartFlightRecording=maxsize=10m");
        }
    }

    <S extends Server> S started(S server) {
        servers.add(server);
        server.process.awaitReady();
        return server;
    }

    void delay(int modelMillis, int stripeMillis) {
        model.delayEachCall(Duration.ofMillis(modelMillis));
        stripe.delayEachCall(Duration.ofMillis(stripeMillis));
    }

    /** With {@code -Dbenchmark.profile}, records the server with Java Flight Recorder during one more run. */
    void profile(String name, Server server, Variant variant, int clients) throws Exception {
        if (PROFILING) {
            jcmd(server, "JFR.start", "name=" + name, "settings=profile");
            variant.run(new Load(clients, 15));
            jcmd(server, "JFR.stop", "name=" + name, "filename=" + Benchmark.FOLDER.resolve(name + ".jfr"));
        }
    }

    String jcmd(Server server, String... words) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                String.valueOf(server.process.pid())));
        command.addAll(List.of(words));
        Process jcmd = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(jcmd.getInputStream().readAllBytes(), UTF_8);
        Benchmark.require(jcmd.waitFor() == 0, "jcmd failed: " + output);
        return output;
    }

    @Override
    public void close() throws IOException {
        servers.forEach(Server::close);
        model.close();
        stripe.close();
    }
}
