package dev.paymentagent.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paymentagent.testing.JarProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.springframework.util.FileSystemUtils;

/** The service as the Dockerfile lays it out: extracted, with an archive of the classes that a start and a payment load. */
record ImageLayout(Path jar, List<String> jvmOptions) {
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    static ImageLayout build() throws IOException, InterruptedException {
        Path folder = Benchmark.FOLDER.resolve("image");
        FileSystemUtils.deleteRecursively(folder);
        run(
                JAVA,
                "-Djarmode=tools",
                "-jar",
                ServiceUnderTest.JAR.toString(),
                "extract",
                "--destination",
                folder.toString());
        Path jar = folder.resolve(ServiceUnderTest.JAR.getFileName());
        Path archive = folder.resolve("classes");
        // The image has JDK 25. An older JDK has only the older kind of archive.
        boolean aot = Runtime.version().feature() >= 25;
        String record = (aot ? "-XX:AOTCacheOutput=" : "-XX:ArchiveClassesAtExit=") + archive;
        List<String> portable = aot ? List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:-AOTAdapterCaching") : List.of();
        List<String> command = new ArrayList<>(List.of("bash", "src/main/docker/record-classes.sh", JAVA));
        command.addAll(portable);
        command.addAll(List.of(record, "-jar", jar.toString()));
        run(command.toArray(String[]::new));
        Benchmark.require(Files.exists(archive), "The JVM wrote no archive of classes");
        List<String> options = new ArrayList<>(portable);
        options.add((aot ? "-XX:AOTCache=" : "-XX:SharedArchiveFile=") + archive);
        return new ImageLayout(jar, options);
    }

    private static void run(String... command) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("SERVER_PORT", String.valueOf(JarProcess.freePort()));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        Benchmark.require(process.waitFor() == 0, output);
    }
}
