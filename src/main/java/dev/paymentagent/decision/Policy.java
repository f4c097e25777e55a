package dev.paymentagent.decision;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.caller.Limits;
import dev.paymentagent.caller.Tool;
import dev.paymentagent.caller.TrustModel;
import dev.paymentagent.json.EnumNames;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Comparator;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Every setting that deciding depends on, for one caller. It is stored with the runs, so they replay anywhere.
 *
 * @param limits by currency code; a currency without limits is not enabled
 * @param thresholds under each {@link #scope}: every risk class, and each tool that has its own
 * @param models in order of preference; empty means the rules reader
 * @param agents each configured remote agent's timeout
 * @param withheldTools the usual tools that the caller has not been given
 * @param findsCharges whether it has been given {@code find_charges}
 */
public record Policy(
        Currency defaultCurrency,
        Map<String, Limits> limits,
        Map<String, Thresholds> thresholds,
        List<Model> models,
        String prompt,
        BigDecimal fallbackApprovalAbove,
        Verifier verifier,
        int maxInvalidReports,
        @Nullable String riskAgent,
        Map<String, Duration> agents,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
        List<Tool> withheldTools,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable TrustModel trustModel,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean rulesFirst,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean findsCharges) {

    /** Whether an order that the grammar reads whole is decided with no model. */
    boolean skipsModelForWholeOrders() {
        return Boolean.TRUE.equals(rulesFirst);
    }

    TrustModel trust() {
        return requireNonNullElse(trustModel, TrustModel.UNOPPOSED);
    }

    public record Model(String circuit, String name, BigDecimal inputUsdPerMillion, BigDecimal outputUsdPerMillion) {

        ModelBudget priceOf(long inputTokens, long outputTokens) {
            BigDecimal cost = inputUsdPerMillion
                    .multiply(BigDecimal.valueOf(inputTokens))
                    .add(outputUsdPerMillion.multiply(BigDecimal.valueOf(outputTokens)));
            return new ModelBudget(cost.movePointLeft(6), inputTokens + outputTokens);
        }

        /** How many output tokens the budget pays for. */
        long outputTokensWithin(ModelBudget budget) {
            if (outputUsdPerMillion.signum() == 0) {
                return budget.tokens();
            }
            BigDecimal affordable = budget.costUsd().movePointRight(6).divideToIntegralValue(outputUsdPerMillion);
            return affordable.min(BigDecimal.valueOf(budget.tokens())).longValue();
        }
    }

    public enum Verifier {
        OFF,
        SHADOW,
        ENFORCE
    }

    public static String scope(RiskClass riskClass, @Nullable Tool tool) {
        return EnumNames.of(riskClass) + (tool == null ? "" : "/" + tool.toolName());
    }

    Thresholds thresholdsFor(RiskClass riskClass, @Nullable Tool tool) {
        Thresholds forTool = thresholds.get(scope(riskClass, tool));
        return forTool != null ? forTool : requireNonNull(thresholds.get(scope(riskClass, null)));
    }

    /** The longest that any run may take to decide. */
    public Duration longestRun() {
        return thresholds.values().stream()
                .map(Thresholds::maxDuration)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** The same policy, but with every order put to the model. */
    public Policy withModelFirst() {
        return new Policy(
                defaultCurrency,
                limits,
                thresholds,
                models,
                prompt,
                fallbackApprovalAbove,
                verifier,
                maxInvalidReports,
                riskAgent,
                agents,
                withheldTools,
                trustModel,
                null,
                findsCharges);
    }

    boolean withholds(Tool tool) {
        return tool == Tool.FIND_CHARGES
                ? !Boolean.TRUE.equals(findsCharges)
                : withheldTools != null && withheldTools.contains(tool);
    }

    public Optional<Limits> limitsFor(Currency currency) {
        return Optional.ofNullable(limits.get(currency.getCurrencyCode()));
    }
}
