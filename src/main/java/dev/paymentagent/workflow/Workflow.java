package dev.paymentagent.workflow;

import dev.paymentagent.payment.Sha256;
import dev.paymentagent.run.Budget;
import dev.paymentagent.run.Json;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stored workflow. The columns of the same names say what each field means. */
public record Workflow(
        String id,
        String caller,
        String fingerprint,
        Budget budget,
        Instant createdAt,
        boolean cancelled,
        @Nullable String claim,
        @Nullable Instant dueAt,
        @Nullable Instant pausedSince,
        @Nullable Instant endedAt) {

    public boolean mayStartSteps() {
        return !cancelled && !ended();
    }

    boolean ended() {
        return endedAt != null;
    }

    /** A caller's own key is the hash of a list of two, so none can equal this hash of a list of three. */
    String keyHash(Step step, String purpose) {
        return Sha256.of(Json.write(List.of(id, step.id(), purpose)));
    }

    String paymentKeyHash(Step step) {
        return keyHash(step, "payment");
    }
}
