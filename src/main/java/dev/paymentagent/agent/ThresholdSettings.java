package dev.paymentagent.agent;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.decision.Thresholds;
import dev.paymentagent.payment.SettingException;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/** Brake thresholds for the agent, a risk class or a tool. A field that is not set keeps the more general value. */
@ConfigurationProperties("payments.agent")
public record ThresholdSettings(
        @Nullable Duration modelTimeout,
        @Nullable Duration maxDuration,
        @Nullable Integer maxIterations,
        @Nullable BigDecimal maxCostUsd,
        @Nullable Long maxTokens,
        @Nullable Integer maxOutputTokens,
        @Nullable Integer maxThinkingTokens,
        @Nullable Integer toolFailures,
        @Nullable Integer repeatedTurns,
        @Nullable Integer spinTurns,
        @Nullable Integer spinOutputTokens,
        @Nullable Integer repairs,
        @Nullable Integer maxHandoffs,
        @Nullable Integer maxMatches) {

    /** Checks these values, and lays them over {@code general}. An error names the setting under {@code prefix}. */
    public Thresholds over(String prefix, Thresholds general) {
        Duration shortest = Duration.ofMillis(1);
        return new Thresholds(
                pick(prefix + ".model-timeout", modelTimeout, general.modelTimeout(), shortest),
                pick(prefix + ".max-duration", maxDuration, general.maxDuration(), shortest),
                pick(prefix + ".max-iterations", maxIterations, general.maxIterations(), 1),
                pick(prefix + ".max-cost-usd", maxCostUsd, general.maxCostUsd(), BigDecimal.ZERO),
                pick(prefix + ".max-tokens", maxTokens, general.maxTokens(), 0L),
                pick(prefix + ".max-output-tokens", maxOutputTokens, general.maxOutputTokens(), 1),
                thinkingTokens(prefix, general),
                pick(prefix + ".tool-failures", toolFailures, general.toolFailures(), 1),
                pick(prefix + ".repeated-turns", repeatedTurns, general.repeatedTurns(), 2),
                pick(prefix + ".spin-turns", spinTurns, general.spinTurns(), 1),
                pick(prefix + ".spin-output-tokens", spinOutputTokens, general.spinOutputTokens(), 0),
                pick(prefix + ".repairs", repairs, general.repairs(), 0),
                pick(prefix + ".max-handoffs", maxHandoffs, general.maxHandoffs(), 0),
                pick(prefix + ".max-matches", maxMatches, general.maxMatches(), 2));
    }

    /** Setting max-output-tokens turns off the larger limit for thinking models, unless that limit is set too. */
    private @Nullable Integer thinkingTokens(String prefix, Thresholds general) {
        if (maxThinkingTokens != null) {
            return pick(prefix + ".max-thinking-tokens", maxThinkingTokens, 0, 0);
        }
        return maxOutputTokens == null ? general.maxThinkingTokens() : null;
    }

    private static <T extends Comparable<T>> T pick(String setting, @Nullable T given, T general, T least) {
        SettingException.require(given == null || given.compareTo(least) >= 0, setting + " must be at least " + least);
        return requireNonNullElse(given, general);
    }
}
