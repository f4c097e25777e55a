package dev.paymentagent.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs the scripts in src/test/node, which use the official JavaScript SDKs. */
public final class NodeTools {

    private static final Path FOLDER = Path.of("src", "test", "node");

    private NodeTools() {}

    /** The folder that has the SDKs. Skips the test when they are not installed, or fails it under {@code -Drequire.tools=true}. */
    public static Path folder() {
        boolean installed = Files.isDirectory(FOLDER.resolve("node_modules"));
        String remedy = "needs Node.js and `npm install --no-package-lock` in " + FOLDER;
        if (Boolean.getBoolean("require.tools")) {
            assertThat(installed).as(remedy).isTrue();
        }
        assumeTrue(installed, remedy);
        return FOLDER;
    }

    public static Process start(String... scriptAndArguments) throws IOException {
        List<String> command = new ArrayList<>(List.of("node"));
        command.addAll(List.of(scriptAndArguments));
        return new ProcessBuilder(command)
                .directory(folder().toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }
}
