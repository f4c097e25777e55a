package dev.paymentagent.replay;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.provider.sandbox.SandboxStatus;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a replay found.
 *
 * @param replayed null for a trace, and when the record lacked an answer
 * @param overruled what the commit made of the recorded decision, if it held or refused it
 * @param assumed what a replay with the live model took for granted, because the recorded run never asked
 * @param story only for a trace
 * @param sandbox only for a full replay: the totals of the sandbox that it paid in
 * @param spent what this replay spent on the live model
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@Schema(name = "Replay")
public record ReplayResult(
        String runId,
        ReplayLevel level,
        boolean matches,
        List<Difference> differences,
        DecisionSummary recorded,
        @Nullable DecisionSummary replayed,
        @Nullable Overruling overruled,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> assumed,
        @Nullable List<String> story,
        @Nullable SandboxStatus sandbox,
        ModelBudget spent) {

    public record Overruling(
            Outcome.Kind decision, @Nullable ErrorCode code, String message) {}

    static final String LIVE_MODEL = "live_model";

    /** Why the live model gave no answer, if it gave none. */
    Optional<String> outage() {
        return differences.stream()
                .filter(difference -> difference.field().equals(LIVE_MODEL))
                .map(difference -> String.valueOf(difference.replayed()))
                .findFirst();
    }
}
