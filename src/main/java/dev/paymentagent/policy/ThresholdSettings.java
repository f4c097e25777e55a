package dev.paymentagent.policy;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.api.Thresholds;
import dev.paymentagent.payment.SettingException;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Brake thresholds for the agent, a risk class or a tool. A field that is not set keeps the value beneath it. */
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

    /** Applies these over {@code beneath}. {@code prefix} is for the message that names a wrong one. */
    public Thresholds over(String prefix, Thresholds beneath) {
        Duration instant = Duration.ofMillis(1);
        return new Thresholds(
                pick(prefix + ".model-timeout", modelTimeout, beneath.modelTimeout(), instant),
                pick(prefix + ".max-duration", maxDuration, beneath.maxDuration(), instant),
                pick(prefix + ".max-iterations", maxIterations, beneath.maxIterations(), 1),
                pick(prefix + ".max-cost-usd", maxCostUsd, beneath.maxCostUsd(), BigDecimal.ZERO),
                pick(prefix + ".max-tokens", maxTokens, beneath.maxTokens(), 0L),
                pick(prefix + ".max-output-tokens", maxOutputTokens, beneath.maxOutputTokens(), 1),
                thinkingTokens(prefix, beneath),
                pick(prefix + ".tool-failures", toolFailures, beneath.toolFailures(), 1),
                pick(prefix + ".repeated-turns", repeatedTurns, beneath.repeatedTurns(), 2),
                pick(prefix + ".spin-turns", spinTurns, beneath.spinTurns(), 1),
                pick(prefix + ".spin-output-tokens", spinOutputTokens, beneath.spinOutputTokens(), 0),
                pick(prefix + ".repairs", repairs, beneath.repairs(), 0),
                pick(prefix + ".max-handoffs", maxHandoffs, beneath.maxHandoffs(), 0),
                pick(prefix + ".max-matches", maxMatches, beneath.maxMatches(), 2));
    }

    /** A token limit that was set on purpose is not raised, unless that is asked for as well. */
    private @Nullable Integer thinkingTokens(String prefix, Thresholds beneath) {
        if (maxThinkingTokens != null) {
            return pick(prefix + ".max-thinking-tokens", maxThinkingTokens, 0, 0);
        }
        return maxOutputTokens == null ? beneath.maxThinkingTokens() : null;
    }

    private static <T extends Comparable<T>> T pick(String setting, @Nullable T given, T beneath, T least) {
        SettingException.require(given == null || given.compareTo(least) >= 0, setting + " must be at least " + least);
        return requireNonNullElse(given, beneath);
    }
}
