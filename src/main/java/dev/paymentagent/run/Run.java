package dev.paymentagent.run;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.decision.Task;
import dev.paymentagent.payment.IdempotencyKey;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The stored record of one request.
 *
 * @param goal the request in one line. It is null, like {@code decision}, once the run is older than the retention
 * @param expiresAt set only while the run is paused
 * @param requests set only on a {@linkplain SharedRuns shared run}: how many requests it stands for
 */
public record Run(
        String id,
        Source origin,
        RunOutcome outcome,
        @Nullable String paymentId,
        @Nullable String goal,
        @Nullable Decision decision,
        ModelBudget spent,
        int resumes,
        Instant createdAt,
        @Nullable Instant expiresAt,
        @Nullable Long requests) {

    public Run(
            String id,
            Source origin,
            RunOutcome outcome,
            @Nullable String paymentId,
            @Nullable String goal,
            @Nullable Decision decision,
            ModelBudget spent,
            int resumes,
            Instant createdAt,
            @Nullable Instant expiresAt) {
        this(id, origin, outcome, paymentId, goal, decision, spent, resumes, createdAt, expiresAt, null);
    }

    Run underId(String other) {
        return new Run(other, origin, outcome, paymentId, goal, decision, spent, resumes, createdAt, expiresAt);
    }

    /** @param parentId the workflow or the batch that started the run, if any */
    public record Source(
            String caller,
            Entrance entrance,
            @Nullable String parentId,
            @Nullable IdempotencyKey key,
            @Nullable String traceId) {}

    public boolean paused() {
        return outcome == RunOutcome.PAUSED;
    }

    /** The task that carries on when this paused run is resumed. */
    public Task resumption() {
        return requireNonNull(requireNonNull(decision).resumption());
    }
}
