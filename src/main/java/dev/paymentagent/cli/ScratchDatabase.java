package dev.paymentagent.cli;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * Gives the service a database in a temporary folder. {@code check} can then start the real service beside one that is
 * running, without migrating or writing to the user's database.
 */
final class ScratchDatabase {

    private ScratchDatabase() {}

    static void use(Path folder, ConfigurableEnvironment settings) {
        // These could lead back to the user's database, or hold SQL that only it understands.
        hide(settings, "spring.datasource.", "spring.flyway.");
        settings.getPropertySources()
                .addFirst(new MapPropertySource("scratch", Map.of("payments.data-dir", folder.toString())));
    }

    /** Removes the settings that start with any of these names, however they are spelt. */
    static void hide(ConfigurableEnvironment settings, String... prefixes) {
        for (PropertySource<?> source : settings.getPropertySources()) {
            if (!(source instanceof EnumerablePropertySource<?> listed)) {
                continue;
            }
            Map<String, Object> kept = new LinkedHashMap<>();
            for (String name : listed.getPropertyNames()) {
                Object value = listed.getProperty(name);
                if (value != null
                        && Stream.of(prefixes).noneMatch(prefix -> plain(name).startsWith(plain(prefix)))) {
                    kept.put(name, value);
                }
            }
            String name = source.getName();
            settings.getPropertySources()
                    .replace(
                            name,
                            source instanceof SystemEnvironmentPropertySource
                                    ? new SystemEnvironmentPropertySource(name, kept)
                                    : new MapPropertySource(name, kept));
        }
    }

    private static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[._-]", "");
    }
}
