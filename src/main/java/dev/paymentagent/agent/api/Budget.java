package dev.paymentagent.agent.api;

import java.math.BigDecimal;

/** What a run may spend on models, or has spent. */
public record Budget(BigDecimal costUsd, long tokens) {

    public static final Budget NONE = new Budget(BigDecimal.ZERO, 0);

    public Budget plus(Budget more) {
        return new Budget(costUsd.add(more.costUsd), tokens + more.tokens);
    }

    public Budget minus(Budget less) {
        return new Budget(costUsd.subtract(less.costUsd), tokens - less.tokens);
    }
}
