package dev.paymentagent.replay;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.Intent;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.ErrorCode;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of a decision that a replay compares. It leaves out times, messages and generated ids. */
public record DecisionSummary(
        Outcome.Kind decision,
        @Nullable ErrorCode code,
        @Nullable String order,
        @Nullable String intent,
        List<String> brakes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> choices) {

    static DecisionSummary of(Decision decision) {
        Outcome outcome = decision.outcome();
        return new DecisionSummary(
                outcome.kind(),
                outcome.code(),
                decision.order() == null ? null : decision.order().describe(),
                outcome instanceof Outcome.Payable payable ? describe(payable.intent()) : null,
                decision.trips().stream()
                        .map(trip -> trip.name() + " " + trip.trigger() + " " + EnumNames.of(trip.action()))
                        .toList(),
                decision.question() == null
                        ? null
                        : decision.question().choices().stream()
                                .map(choice -> describe(choice.intent())
                                        + (choice.payAt() == null ? "" : " at " + choice.payAt()))
                                .toList());
    }

    List<Difference> differencesTo(DecisionSummary replayed, String prefix) {
        return Stream.of(
                        new Difference(prefix + "decision", decision, replayed.decision),
                        new Difference(prefix + "code", code, replayed.code),
                        new Difference(prefix + "order", order, replayed.order),
                        new Difference(prefix + "intent", intent, replayed.intent),
                        new Difference(prefix + "brakes", brakes, replayed.brakes),
                        // Choices are compared only if both have a question. Release 0.1.0 recorded none.
                        new Difference(
                                prefix + "choices",
                                choices,
                                choices == null || replayed.choices == null ? choices : replayed.choices))
                .filter(field -> !Objects.equals(field.recorded(), field.replayed()))
                .toList();
    }

    private static String describe(Intent intent) {
        return EnumNames.of(intent.kind()) + " " + intent.money()
                + (intent.payee() == null ? "" : " to " + intent.payeeId())
                + (intent.refundOf() == null ? "" : " of " + intent.refundOf());
    }
}
