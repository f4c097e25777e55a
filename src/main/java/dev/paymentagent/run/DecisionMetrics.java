package dev.paymentagent.run;

import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.decision.ModelUsage;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.RunEvent;
import dev.paymentagent.rules.BrakeTrip;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.springframework.stereotype.Component;

/** Counts decisions, brakes, fallbacks and model spending. Previews count too. */
@Component
class DecisionMetrics {

    private final MeterRegistry meters;

    DecisionMetrics(MeterRegistry meters) {
        this.meters = meters;
    }

    void count(Decision decision, List<RunEvent> events) {
        String outcome = EnumNames.of(decision.outcome().kind());
        meters.counter("payments.decisions", "outcome", outcome, "decided_by", EnumNames.of(decision.decidedBy()))
                .increment();
        countBrakes(decision.trips());
        if (decision.fallback() != null) {
            meters.counter(
                            "payments.fallbacks",
                            "fallback",
                            EnumNames.of(decision.fallback().name()))
                    .increment();
        }
        // The events are summed because the decision's total includes the turns before a pause.
        for (ModelUsage usage : ModelUsage.in(events)) {
            ModelBudget spent = usage.spent();
            meters.counter("payments.model.tokens", "model", usage.model()).increment((double) spent.tokens());
            meters.counter("payments.model.cost.usd", "model", usage.model())
                    .increment(spent.costUsd().doubleValue());
        }
    }

    void countBrakes(List<BrakeTrip> trips) {
        for (BrakeTrip trip : trips) {
            meters.counter("payments.brakes", "brake", trip.name(), "action", EnumNames.of(trip.action()))
                    .increment();
        }
    }
}
