package dev.paymentagent.remote;

import io.micrometer.tracing.ScopedSpan;
import io.micrometer.tracing.Tracer;
import java.util.function.Supplier;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.stereotype.Component;

/** Runs work in a child span of the current trace. The span has only a name, so it cannot hold a user's text. */
@Component
public class Spans {
    private final Tracer tracer;

    Spans(ObjectProvider<Tracer> tracers) {
        this.tracer = tracers.getIfAvailable(() -> Tracer.NOOP);
    }

    public <T> T around(String name, Supplier<T> work) {
        ScopedSpan span = tracer.startScopedSpan(name);
        try {
            return work.get();
        } finally {
            span.end();
        }
    }
}
