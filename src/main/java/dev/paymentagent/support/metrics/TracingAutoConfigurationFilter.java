package dev.paymentagent.support.metrics;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.context.EnvironmentAware;
import org.springframework.core.env.Environment;

/** Leaves tracing out until an endpoint is set. Spring Boot would otherwise make spans for nobody. */
class TracingAutoConfigurationFilter implements AutoConfigurationImportFilter, EnvironmentAware {

    private boolean on;

    @Override
    public void setEnvironment(Environment settings) {
        on = Stream.of(
                        "management.opentelemetry.tracing.export.otlp.endpoint",
                        "management.opentelemetry.otlp.endpoint")
                .anyMatch(setting -> !settings.getProperty(setting, "").isBlank());
    }

    @Override
    public boolean[] match(@Nullable String[] configurations, AutoConfigurationMetadata metadata) {
        boolean[] kept = new boolean[configurations.length];
        for (int i = 0; i < kept.length; i++) {
            kept[i] = on || !isForTracing(configurations[i]);
        }
        return kept;
    }

    private static boolean isForTracing(@Nullable String configuration) {
        return configuration != null
                && (configuration.startsWith("org.springframework.boot.micrometer.tracing.")
                        || configuration.startsWith("org.springframework.boot.opentelemetry."));
    }
}
