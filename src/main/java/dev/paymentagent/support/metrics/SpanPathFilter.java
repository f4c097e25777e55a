package dev.paymentagent.support.metrics;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationFilter;
import org.springframework.stereotype.Component;

/** A path is the sender's text. Spans keep the route's pattern instead. */
@Component
class SpanPathFilter implements ObservationFilter {

    @Override
    public Observation.Context map(Observation.Context context) {
        return context.removeHighCardinalityKeyValues("http.url", "url.path", "url.query", "url.full");
    }
}
