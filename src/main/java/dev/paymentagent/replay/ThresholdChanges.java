package dev.paymentagent.replay;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.Thresholds;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.policy.ThresholdSettings;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads changed thresholds under the names, and within the bounds, of the settings. */
final class ThresholdChanges {
    static final List<String> NAMES = List.of(
            "model_timeout",
            "max_duration",
            "max_iterations",
            "max_cost_usd",
            "max_tokens",
            "max_output_tokens",
            "max_thinking_tokens",
            "tool_failures",
            "repeated_turns",
            "spin_turns",
            "spin_output_tokens",
            "repairs",
            "max_handoffs",
            "max_matches");

    private ThresholdChanges() {}

    /** They stand under {@code thresholds}, or directly among the changes. */
    static @Nullable ThresholdSettings in(ChangesObject changes) {
        Optional<String> direct = NAMES.stream().filter(changes::has).findFirst();
        RecordedValueReader.require(
                direct.isEmpty() || !changes.has("thresholds"),
                "changes." + direct.orElse(""),
                "belongs in changes.thresholds with the others");
        ChangesObject given = direct.isPresent() ? changes : changes.section("thresholds", NAMES);
        if (NAMES.stream().noneMatch(given::has)) {
            return null;
        }
        Integer maxTokens = given.whole("max_tokens");
        ThresholdSettings settings = new ThresholdSettings(
                given.duration("model_timeout"),
                given.duration("max_duration"),
                given.whole("max_iterations"),
                given.decimal("max_cost_usd"),
                maxTokens == null ? null : Long.valueOf(maxTokens),
                given.whole("max_output_tokens"),
                given.whole("max_thinking_tokens"),
                given.whole("tool_failures"),
                given.whole("repeated_turns"),
                given.whole("spin_turns"),
                given.whole("spin_output_tokens"),
                given.whole("repairs"),
                given.whole("max_handoffs"),
                given.whole("max_matches"));
        try {
            settings.over(given.path(), Thresholds.DEFAULTS);
        } catch (SettingException tooLow) {
            throw new InvalidInputException(requireNonNull(tooLow.getMessage()).replace('-', '_'));
        }
        return settings;
    }
}
