package dev.paymentagent.workflow;

import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.Sha256;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A stored workflow, with its steps.
 *
 * @param needsApproval whether its caller was suspended while it was open, so that each further step is held
 * @param claim the token of the one worker that may commit a payment for this workflow
 * @param dueAt when a step may next start. Under a claim, that is when the claim expires. Null if no step is ready
 * @param pausedSince when the current outage first paused it
 */
record Workflow(
        String id,
        String caller,
        @Nullable String keyHash,
        String fingerprint,
        ModelBudget budget,
        StepGraph steps,
        Instant createdAt,
        boolean cancelled,
        boolean rollbackRequested,
        boolean needsApproval,
        @Nullable String claim,
        @Nullable Instant dueAt,
        @Nullable Instant pausedSince,
        @Nullable Instant endedAt) {

    static final String ID_PREFIX = "wf";

    enum Status {
        RUNNING,
        PAUSED,
        SUCCEEDED,
        FAILED,
        CANCELLED
    }

    Workflow withSteps(StepGraph current) {
        return new Workflow(
                id,
                caller,
                keyHash,
                fingerprint,
                budget,
                current,
                createdAt,
                cancelled,
                rollbackRequested,
                needsApproval,
                claim,
                dueAt,
                pausedSince,
                endedAt);
    }

    Status status() {
        if (cancelled) {
            return Status.CANCELLED;
        }
        if (!ended()) {
            return pausedSince == null ? Status.RUNNING : Status.PAUSED;
        }
        return steps.all().stream().allMatch(Step::succeeded) ? Status.SUCCEEDED : Status.FAILED;
    }

    Optional<String> objectionToRetry() {
        if (rollbackRequested) {
            return Optional.of(
                    "The workflow has been rolled back, so its paid steps no longer stand. Start a new one.");
        }
        if (steps.all().stream().anyMatch(step -> step.checkedRequest() == null)) {
            return Optional.of(
                    "The workflow is older than the retention, or names someone who was erased, so its steps are no longer stored.");
        }
        return Optional.empty();
    }

    boolean mayStartSteps() {
        return !cancelled && !ended();
    }

    boolean ended() {
        return endedAt != null;
    }

    @Nullable
    Instant pausedUntil() {
        return pausedSince != null && claim == null ? dueAt : null;
    }

    String paymentKeyHash(Step step) {
        return stepKeyHash(step, "payment");
    }

    String refundKeyHash(Step step, int attempt) {
        return stepKeyHash(step, "refund " + attempt);
    }

    /**
     * A step's key is derived from the workflow's key if there is one. If a restore loses the workflow and the caller
     * sends it again, its steps then find the payments that were already made. A caller's own key is a hash of two
     * values, so it cannot equal this hash of three.
     */
    private String stepKeyHash(Step step, String purpose) {
        String owner = keyHash == null ? id : keyHash + fingerprint;
        return Sha256.of(Json.write(List.of(owner, step.id(), purpose)));
    }
}
