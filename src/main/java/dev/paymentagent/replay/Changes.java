package dev.paymentagent.replay;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.paymentagent.agent.ThresholdSettings;
import dev.paymentagent.caller.Limits;
import dev.paymentagent.caller.Tool;
import dev.paymentagent.caller.TrustModel;
import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.decision.Lookups;
import dev.paymentagent.decision.Policy;
import dev.paymentagent.decision.Thresholds;
import dev.paymentagent.json.RequestText;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.node.MissingNode;

/**
 * The settings that a replay changes. Whatever is left out stays as it was recorded.
 *
 * @param limits by currency code
 * @param tools whether each tool is switched on
 */
record Changes(
        @JsonDeserialize(using = RequestText.AnyLength.class) @Nullable
        String prompt,

        @Nullable String model,
        Map<String, LimitChanges> limits,
        ThresholdSettings thresholds,
        @JsonSetter(contentNulls = Nulls.SKIP) Map<Tool, Boolean> tools,
        @Nullable BigDecimal fallbackApprovalAbove,
        @Nullable TrustModel trustModel) {

    public static final Changes NONE = ChangesReader.read(MissingNode.getInstance());

    public record LimitChanges(
            @Nullable BigDecimal perPayment,
            @Nullable BigDecimal perDay,
            @Nullable BigDecimal approvalAbove) {}

    public Changes {
        RequestText.requireAtMost(20_000, "prompt", prompt);
    }

    Policy applyTo(Policy recorded, @Nullable LiveModel live) {
        Map<String, Limits> newLimits = new TreeMap<>(recorded.limits());
        limits.forEach((currency, given) -> newLimits.put(currency, over(currency, given, newLimits.get(currency))));
        Map<String, Thresholds> newThresholds = new TreeMap<>(recorded.thresholds());
        newThresholds.replaceAll((scope, before) -> thresholds.over("changes", before));
        return new Policy(
                recorded.defaultCurrency(),
                newLimits,
                newThresholds,
                live == null ? recorded.models() : modelsOf(live),
                requireNonNullElse(prompt, recorded.prompt()),
                requireNonNullElse(fallbackApprovalAbove, recorded.fallbackApprovalAbove()),
                recorded.verifier(),
                recorded.maxInvalidReports(),
                recorded.riskAgent(),
                recorded.agents(),
                recorded.withheldTools(),
                trustModel != null ? trustModel : recorded.trustModel(),
                recorded.rulesFirst(),
                recorded.findsCharges());
    }

    Lookups.ToolStates applyTo(Lookups.ToolStates recorded) {
        return new Lookups.ToolStates(Arrays.stream(Tool.values())
                .filter(tool -> !tools.getOrDefault(tool, !recorded.disabled().contains(tool)))
                .toList());
    }

    private List<Policy.Model> modelsOf(LiveModel live) {
        return model == null ? live.models() : List.of(live.priced().apply(CircuitSnapshot.CHAT_MODEL, model));
    }

    private static Limits over(String currency, LimitChanges given, @Nullable Limits before) {
        return new Limits(
                pick(currency, "per_payment", given.perPayment(), before == null ? null : before.perPayment()),
                pick(currency, "per_day", given.perDay(), before == null ? null : before.perDay()),
                pick(currency, "approval_above", given.approvalAbove(), before == null ? null : before.approvalAbove()),
                before == null ? null : before.secondApprovalAbove());
    }

    private static BigDecimal pick(
            String currency, String name, @Nullable BigDecimal given, @Nullable BigDecimal before) {
        RecordedValues.require(
                given != null || before != null,
                "changes.limits." + currency + "." + name,
                "is required: the run had no limits in " + currency);
        return given != null ? given : requireNonNull(before);
    }
}
