package dev.paymentagent.app;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationFilter;
import org.springframework.stereotype.Component;

/** Removes paths and queries from spans, because a client chooses their text. The route's pattern stays. */
@Component
class SpanPathFilter implements ObservationFilter {

    @Override
    public Observation.Context map(Observation.Context context) {
        return context.removeHighCardinalityKeyValues("http.url", "url.path", "url.query", "url.full");
    }
}
