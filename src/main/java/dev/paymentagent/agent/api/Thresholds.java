package dev.paymentagent.agent.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Where each brake fires.
 *
 * @param maxOutputTokens for one model call; the budget must have room for all of it before the call is made
 * @param maxThinkingTokens replaces that limit once a model has been cut off while thinking; null if nothing does
 * @param repeatedTurns how many turns with the same calls and results count as no progress
 * @param maxMatches how many payments a look-up returns
 */
public record Thresholds(
        Duration modelTimeout,
        Duration maxDuration,
        int maxIterations,
        BigDecimal maxCostUsd,
        long maxTokens,
        int maxOutputTokens,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer maxThinkingTokens,
        int toolFailures,
        int repeatedTurns,
        int spinTurns,
        int spinOutputTokens,
        int repairs,
        int maxHandoffs,
        int maxMatches) {

    public static final Thresholds DEFAULTS = new Thresholds(
            Duration.ofSeconds(20),
            Duration.ofSeconds(45),
            6,
            new BigDecimal("0.10"),
            20_000,
            2048,
            8192,
            3,
            3,
            2,
            500,
            1,
            3,
            5);

    public Budget budget() {
        return new Budget(maxCostUsd, maxTokens);
    }
}
