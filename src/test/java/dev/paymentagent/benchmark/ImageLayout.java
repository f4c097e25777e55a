package dev.paymentagent.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.springframework.util.FileSystemUtils;

/** The service as the Dockerfile lays it out: extracted, with an archive of the classes that one start loads. */
record ImageLayout(Path jar, List<String> jvmOptions) {
    static ImageLayout build() throws IOException, InterruptedException {
        Path folder = Benchmark.FOLDER.resolve("image");
        FileSystemUtils.deleteRecursively(folder);
        java("-Djarmode=tools", "-jar", ServiceUnderTest.JAR.toString(), "extract", "--destination", folder.toString());
        Path jar = folder.resolve(ServiceUnderTest.JAR.getFileName());
        Path archive = folder.resolve("classes");
        // The image has JDK 25. An older JDK has only the older kind of archive.
        boolean aot = Runtime.version().feature() >= 25;
        java(
                (aot ? "-XX:AOTCacheOutput=" : "-XX:ArchiveClassesAtExit=") + archive,
                "-Dspring.context.exit=onRefresh",
                "-jar",
                jar.toString(),
                "--payments.data-dir=" + folder.resolve("training"),
                "--spring.ai.openai.base-url=http://127.0.0.1:9",
                "--payments.provider=stripe",
                "--payments.stripe.base-url=http://127.0.0.1:9",
                "--payments.stripe.api-key=sk_test_unused",
                "--payments.callers.training.key-sha256=" + "0".repeat(64));
        return new ImageLayout(jar, List.of((aot ? "-XX:AOTCache=" : "-XX:SharedArchiveFile=") + archive));
    }

    private static void java(String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        Benchmark.require(process.waitFor() == 0, output);
    }
}
