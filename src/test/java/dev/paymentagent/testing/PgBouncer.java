package dev.paymentagent.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.paymentagent.remote.Deadline;
import java.io.File;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** A real PgBouncer in transaction mode, in front of one test database. */
public final class PgBouncer implements AutoCloseable {

    private final Path folder;
    private final Process process;
    private final String url;

    /** Skips the test if PgBouncer is not installed, unless tools are required. */
    public PgBouncer(String postgresUrl) throws IOException {
        Optional<Path> program = Stream.of(
                        (System.getenv("PATH") + File.pathSeparator + "/usr/sbin").split(File.pathSeparator))
                .map(place -> Path.of(place, "pgbouncer"))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(Boolean.getBoolean("require.tools") || program.isPresent(), "This test needs pgbouncer");
        URI server = URI.create(postgresUrl.substring("jdbc:".length()));
        int port;
        try (ServerSocket free = new ServerSocket(0)) {
            port = free.getLocalPort();
        }
        url = "jdbc:postgresql://127.0.0.1:" + port + "/ledger?user=postgres";
        folder = Files.createTempDirectory("pgbouncer");
        Path settings = Files.writeString(folder.resolve("pgbouncer.ini"), """
                [databases]
                ledger = host=127.0.0.1 port=%d dbname=%s user=postgres
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = any
                pool_mode = transaction
                default_pool_size = 5
                server_round_robin = 1
                """.formatted(
                        server.getPort(), server.getPath().substring(1), port));
        List<String> command = new ArrayList<>(List.of(program.orElseThrow().toString(), settings.toString()));
        if (System.getProperty("user.name").equals("root")) {
            // It refuses to run as root.
            command.add(1, "--user=nobody");
        }
        Path log = folder.resolve("log");
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Deadline deadline = Deadline.after(Duration.ofSeconds(30));
        while (!Files.readString(log).contains("process up")) {
            assertThat(process.isAlive() && deadline.pause(50))
                    .as(Files.readString(log))
                    .isTrue();
        }
    }

    public String url() {
        return url;
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly().onExit().join();
        FileSystemUtils.deleteRecursively(folder);
    }
}
