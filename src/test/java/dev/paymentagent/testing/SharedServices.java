package dev.paymentagent.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Services that several test classes use, each started once and stopped when the JVM ends. */
public final class SharedServices {

    private static final Map<String, TestService> STARTED = new HashMap<>();

    private SharedServices() {}

    /** The service of that name, emptied. */
    public static synchronized TestService named(String name, Supplier<String[]> settings) {
        TestService service = STARTED.computeIfAbsent(name, unused -> start(settings.get()));
        service.reset();
        return service;
    }

    private static TestService start(String[] settings) {
        TestService service = new TestService(settings);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                service.close();
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }));
        return service;
    }
}
