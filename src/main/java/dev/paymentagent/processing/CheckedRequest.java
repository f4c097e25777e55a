package dev.paymentagent.processing;

import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.payment.IdempotencyKey;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.Submission;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** A request that is fit to decide, with the hash by which a repeat of it is recognised. A workflow stores one for each step. */
public record CheckedRequest(AgentRequest request, String fingerprint) {

    public Submission submission(
            Entrance entrance, @Nullable String keyHash, @Nullable String parentId, @Nullable ModelBudget budget) {
        IdempotencyKey key = keyHash == null ? null : new IdempotencyKey(keyHash, fingerprint);
        return new Submission(
                request, new Run.Source(request.caller(), entrance, parentId, key, MDC.get("traceId")), budget);
    }
}
