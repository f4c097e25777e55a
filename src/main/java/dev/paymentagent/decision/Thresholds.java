package dev.paymentagent.decision;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Where each brake fires.
 *
 * @param maxOutputTokens the limit for one model call. The call is made only if the budget covers all of it
 * @param maxThinkingTokens the limit to use after a model was cut off while thinking, or null for no change
 * @param repeatedTurns how many turns with the same calls and results count as no progress
 * @param spinTurns how many short turns in a row may find nothing new
 * @param spinOutputTokens a turn with fewer output tokens than this counts as short
 * @param repairs how many rejected outputs the model may correct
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

    public ModelBudget budget() {
        return new ModelBudget(maxCostUsd, maxTokens);
    }
}
