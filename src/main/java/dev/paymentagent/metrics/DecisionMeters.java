package dev.paymentagent.metrics;

import dev.paymentagent.payment.Words;
import dev.paymentagent.run.Budget;
import dev.paymentagent.run.Decision;
import dev.paymentagent.run.ModelUsage;
import dev.paymentagent.run.RunEvent;
import dev.paymentagent.run.Trip;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.springframework.stereotype.Component;

/** What deciding did and spent, previews included. */
@Component
public class DecisionMeters {

    private final MeterRegistry meters;

    DecisionMeters(MeterRegistry meters) {
        this.meters = meters;
    }

    public void count(Decision decision, List<RunEvent> events) {
        String outcome = Words.of(decision.ruling().outcome());
        meters.counter("payments.decisions", "outcome", outcome, "decided_by", Words.of(decision.decidedBy()))
                .increment();
        countBrakes(decision.breakers());
        if (decision.fallback() != null) {
            meters.counter("payments.fallbacks", "fallback", decision.fallback().name())
                    .increment();
        }
        // The decision's own total would count a resumed run's earlier turns again.
        for (ModelUsage usage : ModelUsage.in(events)) {
            Budget spent = usage.spent();
            meters.counter("payments.model.tokens", "model", usage.model()).increment((double) spent.tokens());
            meters.counter("payments.model.cost.usd", "model", usage.model())
                    .increment(spent.costUsd().doubleValue());
        }
    }

    public void countBrakes(List<Trip> trips) {
        for (Trip trip : trips) {
            meters.counter("payments.brakes", "brake", trip.name(), "action", Words.of(trip.action()))
                    .increment();
        }
    }
}
