package dev.paymentagent.decision;

import dev.paymentagent.payment.RunEvent;
import java.util.List;

/**
 * What one model call cost.
 *
 * @param estimated whether the server gave no usage, so that {@code spent} is our estimate
 */
public record ModelUsage(String model, ModelBudget spent, boolean estimated) {
    public static List<ModelUsage> in(List<RunEvent> events) {
        return events.stream()
                .map(RunEvent::data)
                .filter(ModelUsage.class::isInstance)
                .map(ModelUsage.class::cast)
                .toList();
    }
}
