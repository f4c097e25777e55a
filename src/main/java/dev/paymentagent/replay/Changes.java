package dev.paymentagent.replay;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.api.Limits;
import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.agent.api.Thresholds;
import dev.paymentagent.agent.api.Tool;
import dev.paymentagent.circuit.state.CircuitSnapshot;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.policy.ThresholdSettings;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a counterfactual changes. What it leaves out stays as it was recorded. */
record Changes(
        @Nullable String prompt,
        @Nullable String model,
        Map<String, Map<String, BigDecimal>> limits,
        @Nullable ThresholdSettings thresholds,
        Map<Tool, Boolean> tools,
        @Nullable BigDecimal fallbackApprovalAbove) {

    static final Changes NONE = new Changes(null, null, Map.of(), null, Map.of(), null);
    private static final int MAX_PROMPT = 20_000;

    static Changes read(JsonNode json) {
        if (json.isMissingNode() || json.isNull()) {
            return NONE;
        }
        ChangesObject changes = new ChangesObject(
                "changes",
                json,
                Stream.concat(
                                Stream.of(
                                        "prompt", "model", "limits", "thresholds", "tools", "fallback_approval_above"),
                                ThresholdChanges.NAMES.stream())
                        .toList());
        return new Changes(
                changes.text("prompt", MAX_PROMPT),
                changes.text("model", 255),
                limits(changes),
                ThresholdChanges.in(changes),
                tools(changes),
                changes.decimal("fallback_approval_above"));
    }

    Policy applyTo(Policy recorded, @Nullable LiveModel live) {
        Map<String, Limits> newLimits = new TreeMap<>(recorded.limits());
        limits.forEach((currency, given) -> newLimits.put(currency, over(currency, given, newLimits.get(currency))));
        Map<String, Thresholds> newThresholds = new TreeMap<>(recorded.thresholds());
        ThresholdSettings changed = thresholds;
        if (changed != null) {
            newThresholds.replaceAll((scope, beneath) -> changed.over("changes", beneath));
        }
        List<Policy.Model> models = live == null
                ? recorded.models()
                : model == null ? live.models() : List.of(live.priced().apply(CircuitSnapshot.CHAT_MODEL, model));
        return new Policy(
                recorded.defaultCurrency(),
                newLimits,
                newThresholds,
                models,
                requireNonNullElse(prompt, recorded.prompt()),
                requireNonNullElse(fallbackApprovalAbove, recorded.fallbackApprovalAbove()),
                recorded.verifier(),
                recorded.maxInvalidReports(),
                recorded.riskAgent(),
                recorded.agents(),
                recorded.rulesVersion());
    }

    Lookups.ToolStates applyTo(Lookups.ToolStates recorded) {
        return new Lookups.ToolStates(Arrays.stream(Tool.values())
                .filter(tool -> !tools.getOrDefault(tool, !recorded.disabled().contains(tool)))
                .toList());
    }

    private static Limits over(String currency, Map<String, BigDecimal> given, @Nullable Limits beneath) {
        BiFunction<String, Function<Limits, BigDecimal>, BigDecimal> pick =
                (name, field) -> Optional.ofNullable(given.get(name))
                        .or(() -> Optional.ofNullable(beneath).map(field))
                        .orElseThrow(() -> new InvalidInputException("changes.limits." + currency + "." + name
                                + " is required: the run had no limits in " + currency));
        return new Limits(
                pick.apply("per_payment", Limits::perPayment),
                pick.apply("per_day", Limits::perDay),
                pick.apply("approval_above", Limits::approvalAbove));
    }

    private static Map<String, Map<String, BigDecimal>> limits(ChangesObject changes) {
        Map<String, Map<String, BigDecimal>> limits = new HashMap<>();
        JsonNode byCurrency = changes.node("limits");
        RecordedValueReader.require(
                !changes.has("limits") || byCurrency.isObject(), "changes.limits", "must be an object");
        for (String code : byCurrency.propertyNames()) {
            String path = "changes.limits." + RecordedValueReader.key(code);
            String currency = currency(path, code);
            List<String> names = List.of("per_payment", "per_day", "approval_above");
            ChangesObject section = new ChangesObject(path, byCurrency.get(code), names);
            Map<String, BigDecimal> given = new HashMap<>();
            names.stream().filter(section::has).forEach(name -> given.put(name, requireNonNull(section.decimal(name))));
            RecordedValueReader.require(limits.put(currency, given) == null, path, "is given twice");
        }
        return limits;
    }

    private static String currency(String path, String code) {
        try {
            return Money.currency(code).getCurrencyCode();
        } catch (InvalidInputException unknown) {
            throw new InvalidInputException(path + " is not a currency: give limits under a code such as USD");
        }
    }

    private static Map<Tool, Boolean> tools(ChangesObject changes) {
        ChangesObject section = changes.section(
                "tools", Arrays.stream(Tool.values()).map(Tool::toolName).toList());
        return Arrays.stream(Tool.values())
                .filter(tool -> section.has(tool.toolName()))
                .collect(Collectors.toMap(tool -> tool, tool -> section.flag(tool.toolName())));
    }
}
