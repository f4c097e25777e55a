package dev.paymentagent.run;

import dev.paymentagent.agent.api.Budget;
import dev.paymentagent.agent.api.Decision;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stored run.
 *
 * @param outcome its payment's status if it has one, else its reply's status or code, or {@code previewed}
 * @param goal null, like {@code decision}, once the run's text is past retention
 * @param expiresAt set only while it is paused
 */
public record Run(
        String id,
        Origin origin,
        String outcome,
        @Nullable String paymentId,
        @Nullable String goal,
        @Nullable Decision decision,
        Budget spent,
        int resumes,
        Instant createdAt,
        @Nullable Instant expiresAt) {

    public static final String PAUSED = "paused";

    /**
     * Where a run came from.
     *
     * @param entrance {@code rest}, {@code preview}, {@code mcp}, {@code workflow} or {@code import}
     */
    public record Origin(
            String caller,
            String entrance,
            @Nullable String parentId,
            @Nullable IdempotencyKey key,
            @Nullable String traceId) {}

    public boolean paused() {
        return outcome.equals(PAUSED);
    }
}
