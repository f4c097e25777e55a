package dev.paymentagent.app;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.context.EnvironmentAware;
import org.springframework.core.env.Environment;

/** Skips the auto-configurations that the libraries bring and the service does not use, since each slows the start. */
class UnusedAutoConfigurations implements AutoConfigurationImportFilter, EnvironmentAware {

    private static final Pattern NEVER_USED = Pattern.compile("""
            org.springframework.cloud.(?!circuitbreaker.resilience4j.Res).*
            | org.springframework.ai.model.*
            | org.springframework.boot.(http|transaction).*
            | org.springframework.boot.autoconfigure.(aop|task|context.MessageSource).*
            | io.github.resilience4j.springboot.(bulkhead|ratelimiter|retry|micrometer|scheduled).*
            | .*(Reactive|Kotlin|Jackson2|Scheduling|ScheduledTasks|PersistenceException).*""", Pattern.COMMENTS);

    /** These are used only once an OTLP endpoint is set. */
    private static final Pattern TRACING =
            Pattern.compile("org.springframework.boot.(micrometer.tracing|opentelemetry).*");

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
            String name = requireNonNullElse(configurations[i], "");
            kept[i] = !NEVER_USED.matcher(name).matches()
                    && (endpointSet || !TRACING.matcher(name).matches());
        }
        return kept;
    }
}
