package dev.paymentagent.language;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Reads the text files that are in the jar. */
final class Resources {

    private Resources() {}

    public static List<String> lines(String path) {
        try (InputStream file =
                requireNonNull(Resources.class.getResourceAsStream(path), path + " is not in the build")) {
            return new String(file.readAllBytes(), UTF_8).lines().toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
