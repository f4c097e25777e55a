package dev.paymentagent.decision;

import java.math.BigDecimal;

/** What a run may spend on models, or has spent. */
public record ModelBudget(BigDecimal costUsd, long tokens) {

    public static final ModelBudget NONE = new ModelBudget(BigDecimal.ZERO, 0);

    public ModelBudget plus(ModelBudget more) {
        return new ModelBudget(costUsd.add(more.costUsd), tokens + more.tokens);
    }

    public ModelBudget minus(ModelBudget less) {
        return new ModelBudget(costUsd.subtract(less.costUsd), tokens - less.tokens);
    }
}
