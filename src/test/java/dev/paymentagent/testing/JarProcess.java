package dev.paymentagent.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.util.FileSystemUtils;

/**
 * The packaged jar as a real process, for {@code *IT} tests: on a free loopback port, in a scratch folder, and with no
 * setting from this machine's environment. Each setting is {@code name=value}.
 */
public final class JarProcess implements AutoCloseable {

    public static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m");

    private static final Path JAR = Path.of("target", "payment-agent.jar").toAbsolutePath();
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    /** A command that ran to its end. The output is standard output and standard error together. */
    public record Finished(int exitCode, String output) {}

    private final List<String> jvmOptions;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private final Thread shutdownHook = new Thread(this::discard);
    private final Path folder;
    private Path file = JAR;
    private Process process;
    private Thread reader;

    private JarProcess(List<String> jvmOptions) {
        this.jvmOptions = jvmOptions;
        try {
            folder = Files.createTempDirectory("payment-agent");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        Runtime.getRuntime().addShutdownHook(shutdownHook);
    }

    /** Starts the service and waits until it is ready. */
    public static JarProcess start(String... settings) {
        return start(QUICK_START, settings);
    }

    public static JarProcess start(List<String> jvmOptions, String... settings) {
        return launch(jvmOptions, settings).awaitReady();
    }

    /** Starts the service without waiting, so that several can start together. */
    public static JarProcess launch(List<String> jvmOptions, String... settings) {
        return launch(JAR, jvmOptions, settings);
    }

    /** The same for any Spring Boot jar. */
    public static JarProcess launch(Path file, List<String> jvmOptions, String... settings) {
        JarProcess jar = new JarProcess(jvmOptions);
        jar.file = file;
        jar.settings.put("server.port", String.valueOf(freePort()));
        jar.settings.put("payments.stripe.base-url", "http://127.0.0.1:9");
        return jar.relaunch(settings);
    }

    /** Runs the jar with exactly these arguments, to its end. Give paths as absolute ones. */
    public static Finished run(String... arguments) {
        try (JarProcess jar = new JarProcess(QUICK_START)) {
            jar.spawn(List.of(arguments));
            return new Finished(jar.awaitExit(), jar.log());
        }
    }

    public static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** After {@link #kill} or {@link #stop}: starts again on the same port and folder, without waiting. */
    public JarProcess relaunch(String... changed) {
        for (String setting : changed) {
            String[] parts = setting.split("=", 2);
            settings.put(parts[0], parts[1]);
        }
        spawn(settings.entrySet().stream()
                .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                .toList());
        return this;
    }

    public JarProcess awaitReady() {
        await().atMost(TIMEOUT)
                .ignoreException(UncheckedIOException.class)
                .until(() -> !process.isAlive()
                        || client().get("/actuator/health/readiness").status() == 200);
        if (!process.isAlive()) {
            throw new AssertionError("The service exited with " + awaitExit() + ":\n" + log());
        }
        return this;
    }

    public Client client() {
        return new Client("http://127.0.0.1:" + settings.get("server.port"));
    }

    /** The working folder. The default data folder is {@code data} inside it. */
    public Path folder() {
        return folder;
    }

    /** Everything printed so far, by earlier launches too. */
    public String log() {
        return output.toString(UTF_8);
    }

    public long pid() {
        return process.pid();
    }

    /** As {@code kill -9}. */
    public void kill() {
        process.toHandle().destroyForcibly();
        awaitExit();
    }

    /** Sends SIGTERM, and returns the exit code. */
    public int stop() {
        signalStop();
        return awaitExit();
    }

    /** Sends SIGTERM without waiting. Unlike {@link Process#destroy}, this leaves the output open. */
    public void signalStop() {
        process.toHandle().destroy();
    }

    public int awaitExit() {
        await().pollDelay(Duration.ZERO).atMost(TIMEOUT).until(() -> !process.isAlive() && !reader.isAlive());
        return process.exitValue();
    }

    @Override
    public void close() {
        discard();
        Runtime.getRuntime().removeShutdownHook(shutdownHook);
    }

    private void discard() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
        FileSystemUtils.deleteRecursively(folder.toFile());
    }

    private void spawn(List<String> arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        // A killed process cannot clear up, so all that it writes stays in the folder.
        command.addAll(List.of("-Djava.io.tmpdir=" + folder, "-XX:+PerfDisableSharedMem"));
        command.addAll(jvmOptions);
        command.addAll(List.of("-jar", file.toString()));
        command.addAll(arguments);
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.matches("(OPENAI|SPRING|PAYMENTS|OTEL)_.*"));
        try {
            process = builder.start();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        InputStream printed = process.getInputStream();
        reader = new Thread(() -> keep(printed), "jar-output");
        reader.setDaemon(true);
        reader.start();
    }

    private void keep(InputStream printed) {
        try (printed) {
            printed.transferTo(output);
        } catch (IOException closed) {
            output.writeBytes(("[output closed: " + closed.getMessage() + "]").getBytes(UTF_8));
        }
    }
}
