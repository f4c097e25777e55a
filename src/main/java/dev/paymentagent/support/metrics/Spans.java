package dev.paymentagent.support.metrics;

import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.stereotype.Component;

/** Times a piece of work in the current trace. A span holds a name and no more, so no user's text can reach it. */
@Component
public class Spans {

    private final @Nullable Tracer tracer;

    Spans(ObjectProvider<Tracer> tracers) {
        this.tracer = tracers.getIfAvailable();
    }

    @SuppressWarnings("try") // The scope only has to be open.
    public <T> T around(String name, Supplier<T> work) {
        if (tracer == null) {
            return work.get();
        }
        Span span = tracer.nextSpan().name(name).start();
        try (Tracer.SpanInScope scope = tracer.withSpan(span)) {
            return work.get();
        } finally {
            span.end();
        }
    }
}
