package dev.paymentagent.workflow;

import dev.paymentagent.agent.api.Budget;
import dev.paymentagent.support.Json;
import dev.paymentagent.support.Sha256;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stored workflow. The columns of the same names say what each field means. */
public record Workflow(
        String id,
        String caller,
        @Nullable String keyHash,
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

    /**
     * Follows from the workflow's own key where it has one, so that a workflow which a restore lost, and which is sent
     * again under a new id, finds its imported payments. A caller's key hashes a list of two, so none can equal this.
     */
    String keyHash(Step step, String purpose) {
        String owner = keyHash == null ? id : keyHash + fingerprint;
        return Sha256.of(Json.write(List.of(owner, step.id(), purpose)));
    }

    String paymentKeyHash(Step step) {
        return keyHash(step, "payment");
    }
}
