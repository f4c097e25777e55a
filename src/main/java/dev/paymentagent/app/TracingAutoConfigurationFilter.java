package dev.paymentagent.app;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.context.EnvironmentAware;
import org.springframework.core.env.Environment;

/** Skips the tracing auto-configurations unless an OTLP endpoint is set, so that no unused spans are created. */
class TracingAutoConfigurationFilter implements AutoConfigurationImportFilter, EnvironmentAware {

    private boolean endpointSet;

    @Override
    public void setEnvironment(Environment settings) {
        endpointSet = Stream.of(
                        "management.opentelemetry.tracing.export.otlp.endpoint",
                        "management.opentelemetry.otlp.endpoint")
                .anyMatch(setting -> !settings.getProperty(setting, "").isBlank());
    }

    @Override
    public boolean[] match(@Nullable String[] configurations, AutoConfigurationMetadata metadata) {
        boolean[] kept = new boolean[configurations.length];
        for (int i = 0; i < kept.length; i++) {
            kept[i] = endpointSet || !isForTracing(configurations[i]);
        }
        return kept;
    }

    private static boolean isForTracing(@Nullable String configuration) {
        return configuration != null
                && (configuration.startsWith("org.springframework.boot.micrometer.tracing.")
                        || configuration.startsWith("org.springframework.boot.opentelemetry."));
    }
}
