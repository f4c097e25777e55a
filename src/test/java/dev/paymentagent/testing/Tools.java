package dev.paymentagent.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Programs that some tests need. */
public final class Tools {
    private Tools() {}

    /** Skips the test if the program is not on the path, or fails it under {@code -Drequire.tools=true}. */
    public static void require(String program) {
        boolean installed = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
        if (Boolean.getBoolean("require.tools")) {
            assertThat(installed).as("needs " + program).isTrue();
        }
        assumeTrue(installed, "needs " + program);
    }
}
